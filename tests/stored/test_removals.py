import json
import pickle

from stored.pinned_removals import JSON, PICKLE, searched_deck, what_it_does


def test_seeded_searches_stay_the_same(kernel):
    assert what_it_does(searched_deck()) == json.loads(JSON.read_text("utf-8"))


def test_its_pickle_opens_whole():
    assert what_it_does(pickle.loads(PICKLE.read_bytes())) == json.loads(JSON.read_text("utf-8"))
