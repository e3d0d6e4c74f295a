"""What the cache keeps of a namespace's RayClusters."""

from raytide.meta import kinds
from raytide.meta.owners import Owner
from raytide_operator.runtime.object_store import CACHE_BYTES_PER_NAMESPACE, ObjectKey, ObjectStore


def body(namespace, name, size=0):
    metadata = {"namespace": namespace, "name": name, "uid": name, "resourceVersion": "1"}
    return {"metadata": metadata, "spec": {"text": "x" * size}, "status": {"conditions": []}}


def test_past_its_limit_a_namespace_keeps_no_more_specs_and_other_namespaces_do():
    store, size = ObjectStore(kinds.RAY_CLUSTER, lambda: 0, dict), CACHE_BYTES_PER_NAMESPACE // 3
    for name in "abcd":
        store.put(body("flood", name, size))
    store.put(body("neighbour", "e", size))
    assert [each.key.name for each in store if each.body["spec"]] == list("abe")

    store.remove("a")
    store.put(body("flood", "c", size))

    assert store.get(ObjectKey("flood", "c")).body["spec"]


def test_a_stub_knows_the_size_of_its_whole_body():
    store = ObjectStore(kinds.RAY_CLUSTER, lambda: 0, dict)
    store.put(body("team", "a", CACHE_BYTES_PER_NAMESPACE))
    (cached,) = store
    assert cached.is_stub and cached.whole_size > CACHE_BYTES_PER_NAMESPACE


def test_a_uid_names_a_cluster_only_in_its_namespace():
    store = ObjectStore(kinds.RAY_CLUSTER, lambda: 0, dict)
    store.put(body("team", "a"))
    assert store.find(Owner("team", "a")) and not store.find(Owner("other", "a"))


def test_a_text_with_a_wide_character_counts_as_python_stores_it():
    store, wide = ObjectStore(kinds.RAY_CLUSTER, lambda: 0, dict), body("team", "a", 1000)
    wide["spec"]["text"] += "\N{ROCKET}"
    store.put(wide)
    assert store.get(ObjectKey("team", "a")).size > 4000 + 1500
