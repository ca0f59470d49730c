import json
import pickle

from stored.pinned_loops import JSON, PICKLE, objects, what_it_does


def test_seeded_play_stays_the_same(kernel):
    assert what_it_does(objects()) == json.loads(JSON.read_text("utf-8"))


def test_its_pickles_open_whole():
    assert what_it_does(pickle.loads(PICKLE.read_bytes())) == json.loads(JSON.read_text("utf-8"))
