"""Who may see and do what."""

import pytest
from starlette.websockets import WebSocketDisconnect

from hogeye.server import guard


@pytest.fixture
def lan(open_table):
    server = open_table(lan=True)
    server.mine, server.yours = server.phone(), server.phone()
    for key, name in ((server.mine, "Wilbur"), (server.yours, "Babe")):
        assert server.post("actions/create_pig", {"name": name}, key).status_code == 204
    server.wilbur, server.babe = (pig.id for pig in server.referee.position.state.pigs)
    return server


def socket(server, path, key="", **options):
    return server.client.websocket_connect(
        f"ws://{server.client.base_url.netloc.decode()}{path}?key={key}", **options
    )


@pytest.mark.parametrize("on_lan", [False, True])
@pytest.mark.parametrize(
    "headers",
    [
        {"host": "evil.test:8747"},
        {"origin": "http://evil.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site", "sec-fetch-mode": "no-cors"},
    ],
)
def test_other_web_pages_can_neither_watch_nor_act(open_table, on_lan, headers):
    server = open_table(lan=on_lan)
    query = {"key": server.keys.of("table")}
    assert server.client.get("/api/state", params=query).status_code == 200
    assert server.client.get("/api/state", params=query, headers=headers).status_code == 403
    assert server.client.post("/api/source/demo", params=query, headers=headers).status_code == 403
    for path in ("/live", "/live/picture", "/api/throws"):
        with pytest.raises(WebSocketDisconnect), socket(server, path, query["key"], headers=headers):
            pass


def test_its_own_page_is_let_in(server):
    with socket(server, "/live", headers={"origin": "http://127.0.0.1:8747"}) as screen:
        assert "Getting the picture" in screen.receive_text()


def test_on_a_network_every_address_needs_a_genuine_key(lan):
    forged = lan.keys.of("table").replace("table", "swineherd")
    pages = ["/", "/swineherd", "/join", "/player", "/overlay", "/overlay.html", "/history"]
    routes = [("get", page) for page in pages]
    routes += [
        (method, path)
        for path, methods in lan.client.get("/openapi.json").json()["paths"].items()
        for method in methods
    ]
    for key in (None, "swineherd", forged, "é"):
        for method, path in routes:
            assert (
                lan.client.request(method, path, params={"key": key, "at": "1.1"} if key else {}).status_code
                == 403
            ), path
        for path in ("/live", "/live/picture", "/api/throws"):
            with pytest.raises(WebSocketDisconnect), socket(lan, path, key or ""):
                pass


def test_a_player_acts_only_as_their_own_pig(lan):
    def status(path, body=None, key=lan.mine):
        return lan.post(path, body, key).status_code

    assert status("actions/declare", {"pig": lan.babe, "attribute": "calmness"}) == 403
    assert status("actions/declare", {"pig": lan.babe, "attribute": "calmness"}, lan.yours) == 204
    lan.see("side", "side")
    for path, body in [
        ("actions/keep", None),
        ("actions/drop_item", {"pig": lan.babe, "index": 0}),
        ("actions/add_clock", {"name": "Mine"}),
        ("actions/create_pig", {"name": "Twin"}),
        ("throws", {"hogs": [{"pose": "side"}] * 2}),
        ("throws/1/corrections", {"contact": "touching"}),
        ("undo", None),
        ("games", {"kind": "grave-danger"}),
        ("seats/take", {"member": lan.babe}),
        ("seats/free", {"member": lan.babe}),
        ("source/demo", None),
    ]:
        assert status(path, body) == status(path, body, lan.keys.of("overlay")) == 403, path
    assert status("throws/1/corrections", {"contact": "apart", "reason": "ruling"}, lan.yours) == 403
    assert status("throws/1/corrections", {"hog": 0, "pose": "trotter"}, lan.yours) == 204
    assert status("actions/help", {"pig": lan.wilbur}) == status("actions/keep", None, lan.yours) == 204
    assert status("actions/declare", {"pig": lan.wilbur, "attribute": "calmness"}) == 204
    assert status("throws/1/corrections", {"contact": "touching"}) == 403
    assert lan.client.get("/swineherd", params={"key": lan.mine}).status_code == 403
    with pytest.raises(WebSocketDisconnect), socket(lan, "/live/picture", lan.mine):
        pass


def test_a_pig_has_one_phone_which_keeps_it_through_a_restart(lan, open_table):
    newcomer = lan.phone()
    assert lan.client.get("/join", params={"key": lan.keys.of("player")}).url.params["key"] == newcomer
    assert lan.post("seats/take", {"member": lan.wilbur}, newcomer).status_code == 422
    lan.post("seats/free", {"member": lan.wilbur})
    assert lan.post("seats/take", {"member": lan.wilbur}, newcomer).status_code == 204
    server = open_table(lan=True)
    declare = {"pig": lan.wilbur, "attribute": "calmness"}
    assert [server.post("actions/declare", declare, key).status_code for key in (lan.mine, newcomer)] == [
        403,
        204,
    ]
    server.store.renew_secret()
    assert open_table(lan=True).client.get("/player", params={"key": newcomer}).status_code == 403


def test_secrets_reach_only_the_swineherd(lan):
    clock = lan.act("add_clock", name="The sleuth", kind="mystery", size=4, filled=2)
    lan.act("add_clock", name="Sleuth strikes", kind="threat", after=clock)
    lan.act("declare", pig=lan.wilbur, attribute="calmness", clock=clock, reduces=True)
    lan.see("trotter", "side")
    lan.act("keep")
    own = lan.keys.of("swineherd")
    assert "The sleuth" in lan.client.get("/swineherd", params={"key": own}).text
    for page, key in (
        ("/", lan.keys.of("table")),
        ("/overlay", lan.keys.of("overlay")),
        ("/player", lan.mine),
    ):
        with socket(lan, "/live", key) as screen:
            texts = [screen.receive_text()]
        texts += [lan.client.get(path, params={"key": key}).text for path in (page, "/api/state", "/history")]
        assert "A mystery" in texts[0] and not any("leuth" in text or own in text for text in texts)
    for export in ("csv", "json"):
        assert "leuth" not in lan.client.get(f"/api/history.{export}", params={"key": own}).text


def test_only_a_page_that_knows_the_secret_may_frame_the_overlay(server):
    def can_be_framed(address):
        return "frame-ancestors" not in server.client.get(address).headers["content-security-policy"]

    assert not can_be_framed("/overlay") and not can_be_framed("/")
    assert can_be_framed(f"/overlay?key={server.keys.signed('overlay')}")


def test_a_hasty_client_waits_its_turn_and_loses_nothing(server, monkeypatch):
    monkeypatch.setattr(guard, "_BURST", 0)
    assert {server.post("actions/pig_out").status_code for _ in range(10)} == {204}


def test_requests_are_limited_in_size_and_rate(server, monkeypatch):
    assert server.post("actions/create_pig", {"name": "x" * 20_000}).status_code == 413
    assert server.client.post("/api/undo", content=iter([b"{}"])).status_code == 413
    monkeypatch.setattr(guard, "_BURST", 20)
    monkeypatch.setattr(guard, "_RATE", 0.01)
    assert [server.post("actions/pig_out").status_code for _ in range(6)][::5] == [204, 429]
