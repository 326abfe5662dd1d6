import numpy as np

import annotator_widget as aw
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.step import Learner
from tests.learning.marked import marked
from tests.support import WordListEngine

POOL = dict(enumerate(["Aspirin again.", "Only a rash here.", "Nothing at all.", "Aspirin works."]))
AGREED = marked("[Aspirin](Drug) helps.")


class Parrot(WordListEngine):
    def learn(self, done, pool, schema):
        found = ((e.text_in(s.text), e.label) for s in done for e in s.annotations.entities)
        self.words = {word: (label, 0.9) for word, label in found}


def rank(by_annotator):
    settings = Settings(engine=Parrot(), strategy="committee")
    return Learner().step(settings, aw.Schema(), [AGREED], POOL, by_annotator=by_annotator)


def test_it_asks_first_where_the_annotators_models_disagree():
    ranking = rank({"a": [AGREED, marked("A [rash](Sign).")], "b": [AGREED, marked("A rash.")]})
    assert ranking.queue[0] == 1
    assert list(np.flatnonzero(ranking.informativeness.values)) == [1]


def test_with_one_annotator_it_asks_where_the_model_is_unsure():
    assert rank({"a": [AGREED]}).queue[0] in (0, 3)
