# A one-class YOLO detector: a pretrained MobileNetV4 trunk under a narrow feature pyramid.
nc: 1
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Backbone, []]
  - [0, 1, Index, [64, 1]] # 1: stride 8
  - [0, 1, Index, [96, 2]] # 2: stride 16
  - [0, 1, Index, [128, 3]] # 3: stride 32

head:
  - [3, 1, Conv, [48, 1]] # 4
  - [-1, 1, nn.Upsample, [null, 2, nearest]]
  - [[-1, 2], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1]]
  - [-1, 1, Conv, [48, 3]] # 8
  - [-1, 1, nn.Upsample, [null, 2, nearest]]
  - [[-1, 1], 1, Concat, [1]]
  - [-1, 1, Conv, [32, 1]] # 11
  - [[11, 8, 4], 1, Detect, [nc]]
