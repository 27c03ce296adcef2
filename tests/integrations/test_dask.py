import os
import signal
from pathlib import Path

import dask.dataframe as dd
import distributed
import pandas as pd
import pytest

from interview_qa import CorpusError, InputError, classify_dask, classify_on_cluster
from tests.routing.test_router import BOTH

PARTS = ["a.parquet", "b.parquet", "deeper/a.parquet", "empty.parquet"]


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def folder(sample):
    Path("in/deeper").mkdir(parents=True)
    for number, part in enumerate(PARTS):
        rows = sample.iloc[number * 10 : number * 10 + 10 * (number < 3)]
        rows.to_parquet(f"in/{part}", index=False)


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def test_the_output_is_the_same_after_a_worker_is_killed(client, built_in, sample):
    def die_once(partition, marker, partition_info=None):
        if partition_info and partition_info["number"] == 5 and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return partition

    marker = Path("killed").resolve()
    result = classify_dask(built_in, dd.from_pandas(sample, npartitions=12))
    result = result.map_partitions(die_once, marker, meta=result._meta).compute()
    assert marker.exists()
    expected = sample.join(built_in.classify_many(sample["question"]))
    pd.testing.assert_frame_equal(result.astype(expected.dtypes), expected)


def test_a_worker_unpacks_a_model_once(client, built_in, sample):
    def unpacked():
        from interview_qa.integrations import dask

        return {key: id(model) for key, model in dask._unpacked.items()}

    def after_a_run():
        classify_dask(built_in, dd.from_pandas(sample, npartitions=8)).compute()
        return {worker: models for worker, models in client.run(unpacked).items() if models}

    first = after_a_run()
    assert first
    assert first.items() <= after_a_run().items()


def test_a_folder_on_a_cluster_equals_one_process(client, cli, folder):
    alone = cli("classify", "-i", "in", "-o", "alone").stderr
    shared = cli("classify", "-i", "in", "-o", "shared", "--scheduler", client.scheduler.address)
    assert "Wrote 30 rows in 4 files" in alone
    assert "Wrote 30 rows in 4 files" in shared.stderr
    assert contents("alone") == contents("shared")


def test_a_failure_on_a_cluster_leaves_the_older_results(client, built_in, small, folder):
    classify_on_cluster(built_in, "in", "out", client.scheduler.address)
    before = contents("out")
    Path("in/b.parquet").write_bytes(b"PAR1 cut off")
    with pytest.raises(CorpusError, match=r"b\.parquet"):
        classify_on_cluster(small, "in", "out", client.scheduler.address)
    assert contents("out") == before


def test_groups_that_may_span_workers_are_refused(small, folder):
    with pytest.raises(InputError, match="source or sheet"):
        classify_on_cluster(small, "in", "out", "", group_by="category")


def test_several_labels_stay_lists(several):
    frame = dd.from_pandas(pd.DataFrame({"question": ["???", BOTH]}), npartitions=2)
    result = classify_dask(several, frame)
    result.to_parquet("out", compute_kwargs={"scheduler": "sync"})
    for found in (result.compute(scheduler="sync"), pd.read_parquet("out")):
        assert list(map(sorted, found["predicted_categories"])) == [[], ["billing", "delivery"]]
