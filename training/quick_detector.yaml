# A one-class YOLO detector for first looks: a few plain convolutions, which run fastest in 8 bits.
nc: 1
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [32, 6, 4, 1]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Conv, [48, 3]] # 2: stride 8
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64]] # 4: stride 16
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 1, Bottleneck, [96]]

head:
  - [-1, 1, Conv, [32, 1]]
  - [-1, 1, nn.Upsample, [null, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1]]
  - [-1, 1, Conv, [32, 3]]
  - [-1, 1, nn.Upsample, [null, 2, nearest]]
  - [[-1, 2], 1, Concat, [1]]
  - [-1, 1, Conv, [16, 1]]
  - [[-1], 1, Detect, [nc]]
