import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.studies import rows, search_csv, write_study
from topsift.errors import TopsiftError
from topsift.reports.studies.run import run_study
from topsift.studies.inputs import download
from topsift.studies.inputs.datasets import load_datasets
from topsift.studies.inputs.study_file import load_study

CONTENT = search_csv(label="label_abstract_screening")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("", "recipes is missing"),
        ("recipes = []", "recipes is empty"),
        ('recipes = "rf-bow"', "recipes must be a list"),
        ('recipes = ["rf"]', "recipes cannot be 'rf'. Choose from: default"),
        ('recipes = ["default"]\nquerys = ["random"]', "querys is not a setting"),
        ('recipes = ["default"]\nseed = true', "seed must be a whole number"),
        ('recipes = ["default"]\n[stopping]\nstop_set = nan', "stopping.stop_set must be from 0"),
        ('extends = "../cichosz-2024"', "extends cannot be"),
        ("recipes = [", "is not a TOML file.*line"),
        (f"recipes = {'[' * 5000}", "is not a TOML file"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_file_is_refused_before_any_work(tmp_path, settings, message):
    with pytest.raises(TopsiftError, match=f"study.toml: {message}"):
        run_study(write_study(tmp_path, settings), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_unknown_study_and_missing_or_unfit_data(tmp_path):
    with pytest.raises(TopsiftError, match=r"no study 'cichosz'.*cichosz-2024"):
        run_study("cichosz", tmp_path)
    with pytest.raises(TopsiftError, match=r"holds no Cohen_ACEInhibitors\.csv"):
        run_study("cichosz-2024", tmp_path / "out", data=tmp_path)
    with pytest.raises(TopsiftError, match="8 records: too few for 5 folds"):
        run_study(write_study(tmp_path, sizes=[8], folds=5), tmp_path / "out")


def test_abstracts_only_drops_records_and_blanks_titles(tmp_path):
    study = load_study(write_study(tmp_path, "abstracts_only = true"))
    (tmp_path / "sét 0.csv").write_text("title,abstract,label\nA,One,1\nB,,1\nC,Two,0\n")
    (dataset,) = load_datasets(study, None, tmp_path, print)
    assert [(r.title, r.abstract) for r in dataset.records] == [("", "One"), ("", "Two")]
    assert [record.title for record in dataset.whole_records] == ["A", "C"]
    assert dataset.truth.tolist() == [True, False]


def test_checksum_is_gits():
    assert download.git_blob_sha1(b"") == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"


@pytest.fixture
def remote(tmp_path, monkeypatch):
    """A study whose one data set is on a local server, that file, and the requests made."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    served, requests = tmp_path / "served" / "Drug.csv", []
    served.parent.mkdir()
    served.write_bytes(CONTENT)

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *status):
            requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=served.parent)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        study = write_study(tmp_path, sizes=())
        with study.open("a") as file:
            file.write(
                '[[datasets]]\nfile = "Cohen_Drug.csv"\nurl_label = "label_abstract_screening"\n'
                f'url = "http://127.0.0.1:{server.server_port}/Drug.csv"\n'
                f'git_blob_sha1 = "{download.git_blob_sha1(CONTENT)}"\n'
            )
        yield study, served, requests
        server.shutdown()


def test_downloads_once_and_again_only_if_the_copy_is_damaged(tmp_path, remote):
    study, _, requests = remote
    out = tmp_path / "out"
    run_study(study, out, jobs=1)
    assert rows(out, "table-2") == [{"data set": "Cohen_Drug", "size": "60", "relevant %": "25.0"}]
    load_datasets(load_study(study), None, out / "downloads", print)
    assert len(requests) == 1
    (copy,) = (out / "downloads").iterdir()
    copy.write_bytes(CONTENT[:-40])
    load_datasets(load_study(study), None, out / "downloads", print)
    assert copy.read_bytes() == CONTENT


def test_a_data_folder_prevents_downloads(tmp_path, remote):
    study, served, requests = remote
    assert len(load_datasets(load_study(study), served.parent, tmp_path, print)[0].truth) == 60
    assert not requests


@pytest.mark.parametrize("fault", ["changed", "gone", "huge"])
def test_a_bad_download_is_refused_and_not_kept(tmp_path, remote, monkeypatch, fault):
    study, served, _ = remote
    if fault == "changed":
        served.write_bytes(CONTENT.replace(b",1\r", b",0\r", 1))
    elif fault == "gone":
        served.unlink()
    else:
        monkeypatch.setattr(download, "MOST_BYTES", 100)
    message = {"changed": "checksum", "gone": "404", "huge": "larger than"}[fault]
    with pytest.raises(TopsiftError, match=rf"Drug\.csv.*{message}"):
        run_study(study, tmp_path / "out")
    assert not list((tmp_path / "out").glob("downloads/*"))
