import numpy as np

from faultgas_training.evaluation.scores import answer_scores, reliability


def test_an_answer_inside_a_set_is_right(cases):
    picked = cases[np.array([0, 15, 30, 76])]  # normal, PD, D1, T1|T2
    scores = answer_scores(np.array([0, 0, 3, 4]), picked)
    assert (scores["accuracy"], scores["family_accuracy"], scores["faults_called_normal"]) == (
        0.5,
        0.75,
        0.3333,
    )
    assert scores["recall"] == {"D1": 0, "PD": 0, "T1|T2": 1, "normal": 1}
    assert (
        reliability(np.tile([0.75, 0.25], (4, 1)), np.eye(2, dtype=bool)[[0, 1, 1, 1]]).error == 0.5
    )


def test_a_set_label_does_not_count_towards_calibration():
    labels = np.array([[1, 0], [0, 1], [1, 1], [1, 1]], dtype=bool)
    assert reliability(np.tile([0.75, 0.25], (4, 1)), labels).error == 0.25
