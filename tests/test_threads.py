import threading

from seqentropy._support.threads import thread_map


def test_small_items_stay_on_the_calling_thread_and_keep_their_place():
    caller = threading.current_thread()

    def where(item):
        return item, threading.current_thread() is caller

    found = thread_map(where, range(20), 2, is_small=lambda item: item % 3 == 0)
    assert list(found) == [(item, item % 3 == 0) for item in range(20)]
