from annotator_widget.engines.neural.cache import DiskCache

VALUE = bytes(range(256)) * 400


def test_the_oldest_go_when_it_is_full_but_the_precious_stay(tmp_path):
    cache = DiskCache(tmp_path, 1_000_000)
    cache.precious = lambda: {b"0"}
    keys = [str(number).encode() for number in range(40)]
    for key in keys:
        cache.write({key: VALUE})
    assert cache.read([b"0", b"1", b"39"]) == {b"0": VALUE, b"39": VALUE}
    assert cache.size <= 1_000_000


def test_a_lower_limit_shrinks_the_file(tmp_path):
    DiskCache(tmp_path, 10**8).write({bytes([number]): VALUE for number in range(50)})
    cache = DiskCache(tmp_path, 1_000_000)
    cache.write({b"new": VALUE})
    assert cache.present([b"new"])
    assert cache.size <= 1_000_000


def test_damage_is_a_miss_and_never_a_wrong_value(tmp_path):
    cache = DiskCache(tmp_path, 10**8)
    cache.write({b"a": VALUE})
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes().replace(b"ABC", b"abc", 1))
    assert cache.read([b"a"]) == {}
    file.write_bytes(b"not a database" * 100)
    assert cache.read([b"a"]) == {}
    cache.write({b"a": VALUE})
    assert cache.read([b"a"]) == {b"a": VALUE}


def test_a_folder_that_cannot_be_written_only_means_no_cache(tmp_path):
    (tmp_path / "file").touch()
    cache = DiskCache(tmp_path / "file" / "cache", 10**8)
    cache.write({b"a": VALUE})
    assert cache.read([b"a"]) == {}
