def tables(path):
    """Each table of a report, as rows of cells without its header."""
    return [
        [line.strip("| ").split(" | ") for line in block.strip().splitlines()[2:]]
        for block in path.read_text(encoding="utf-8").split("\n\n")
    ]


def test_the_rough_set_papers_tables_come_from_networks_that_learn(
    folder, train, tmp_path, monkeypatch
):
    monkeypatch.setattr("faultgas_training.papers.rough_set.RUNS", 2)
    options = "--set dbn.epochs=150 --set dbn.rate=0.1 --set rbm_epochs=2"
    assert train("papers", options, rough_set_data=folder / "cases.csv", out=tmp_path) == 0
    shapes, steps, ratios = tables(tmp_path / "paper-dbn.md")
    assert [row[0] for row in shapes[::4]] == ["5", "10-10", "15-15-15"]
    assert steps[0][:3] == ["yes", "yes", "0.902"]
    # One network stands in all three tables: 15 units on the ratios that both steps choose.
    assert shapes[2][-1] == steps[0][-1] == ratios[1][-1]
    for row in (*shapes[:3], *steps, *ratios):
        assert float(row[-1].split()[0]) > 0.8, f"a guess gets 0.25 on these clear cases: {row}"


def test_the_fusion_papers_table_has_every_method_under_five_protocols(folder, train, tmp_path):
    options = "--folds 2 --epochs 1 --set imaging.size=16 --set cnn_depth=2"
    assert train("papers", options, data=folder / "few.csv", out=tmp_path) == 0
    (rows,) = tables(tmp_path / "paper-fusion.md")
    here = {row[0]: [float(cell) for cell in row[-5:]] for row in rows}
    assert list(here)[-4:] == ["CNN, height", "CNN, colour", "LSTM", "Fused"]
    assert rows[-1][1:4] == ["0.935", "0.969", "0.963"]
    for peer in ("SVM", "KNN"):
        assert min(here[peer]) > 0.8, (peer, here[peer])
