#!/usr/bin/env python3
"""A device that speaks qpkit's agent protocol. It has UD QPs that change state, take receives and flush them.

    qpkit run --device ibverbs:example0 --via 'python3 device.py' --filter 'transition/ud/init-rtr'
"""
import itertools
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

Words = Iterator[int]
Answer = list[int]

EAGAIN, ENOMEM, EINVAL, EOPNOTSUPP = 11, 12, 22, 95
RESET, INIT, RTR, RTS, ERR = 0, 1, 2, 3, 6
STATE, CUR_STATE, PKEY_INDEX, PORT, QKEY, SQ_PSN = 1, 2, 1 << 4, 1 << 5, 1 << 6, 1 << 16
UD, WR_FLUSH_ERR, MEMORY_START = 4, 5, 0x100000

# For each move, the attributes that it needs and those that it may have too.
MOVES = {
    (RESET, INIT): (PKEY_INDEX | PORT | QKEY, 0),
    (INIT, INIT): (0, PKEY_INDEX | PORT | QKEY),
    (INIT, RTR): (0, PKEY_INDEX | QKEY),
    (RTR, RTS): (SQ_PSN, CUR_STATE | QKEY),
    (RTS, RTS): (0, CUR_STATE | QKEY),
    **{(state, end): (0, 0) for state in (RESET, INIT, RTR, RTS, ERR) for end in (RESET, ERR)},
}
# Where each attribute is among the 20 members of modify_qp and query_qp.
MEMBERS = {PKEY_INDEX: 2, PORT: 3, QKEY: 4, SQ_PSN: 15}


class Refused(Exception):
    """Its arguments are the status and any words of the answer."""


@dataclass
class Qp:
    number: int
    recv_cq: int
    depth: int
    state: int = RESET
    members: list[int] = field(default_factory=lambda: [0] * 20)
    receives: list[int] = field(default_factory=list)


def pack(data: bytes) -> Answer:
    return [len(data), *(int.from_bytes(data[at : at + 8].ljust(8, b"\0"), "big") for at in range(0, len(data), 8))]


def take(words: Words, count: int) -> list[int]:
    return list(itertools.islice(words, count))


class Device:
    """One method for each call. A call that has none is answered with EOPNOTSUPP."""

    flush_seconds = 0.0

    def __init__(self) -> None:
        self.handles = itertools.count(2)
        self.memory = bytearray()
        self.qps: dict[int, Qp] = {}
        self.cqs: dict[int, list[tuple[float, Answer]]] = {}

    def create(self, words: Words) -> Answer:
        return [next(self.handles)]

    def succeed(self, words: Words) -> Answer:
        return []

    def no_event(self, words: Words) -> Answer:
        raise Refused(EAGAIN)

    open_device = create_comp_channel = alloc_pd = create_ah = create
    dealloc_pd = dereg_mr = destroy_cq = destroy_qp = destroy_ah = succeed
    get_cq_event = get_async_event = no_event

    def get_device_list(self, words: Words) -> Answer:
        return [1, 1]

    def read_device(self, words: Words) -> Answer:
        return [1, *pack(b"example0"), *pack(b""), 0]

    def query_device(self, words: Words) -> Answer:
        ports, max_qp_wr, max_sge, max_cqe = 1, 1024, 4, 4096
        return [*pack(b"1.0"), 0, 0, ports, max_qp_wr, max_sge, max_cqe, *[0] * 9]

    def query_port(self, words: Words) -> Answer:
        active, ethernet, mtu_1024 = 4, 1, 3
        return [active, ethernet, 0, mtu_1024, mtu_1024, 1, 1]

    def query_gids(self, words: Words) -> Answer:
        roce_v2 = 2
        return [1, 0, 0, 0xFFFF_C000_0201, roce_v2]

    def map_memory(self, words: Words) -> Answer:
        self.memory = bytearray(next(words))
        return [MEMORY_START]

    def write_memory(self, words: Words) -> Answer:
        start, length = next(words) - MEMORY_START, next(words)
        self.memory[start : start + length] = b"".join(word.to_bytes(8, "big") for word in words)[:length]
        return []

    def read_memory(self, words: Words) -> Answer:
        start, length = next(words) - MEMORY_START, next(words)
        return pack(bytes(self.memory[start : start + length]))

    def reg_mr(self, words: Words) -> Answer:
        return [next(self.handles)] * 3

    def create_cq(self, words: Words) -> Answer:
        cq = next(self.handles)
        self.cqs[cq] = []
        return [cq, take(words, 3)[2]]

    def create_qp(self, words: Words) -> Answer:
        _pd, send_ops, qp_type, _send_cq, recv_cq, _srq, _sq_sig_all, *cap = words
        if qp_type != UD or send_ops:
            raise Refused(EOPNOTSUPP)
        number = next(self.handles)
        self.qps[number] = Qp(number, recv_cq, cap[1])
        return [number, number, *cap]

    def modify_qp(self, words: Words) -> Answer:
        qp, mask = self.qps[next(words)], next(words)
        state, _cur_state, *members = take(words, 22)
        state = state if mask & STATE else qp.state
        needed, optional = MOVES.get((qp.state, state), (-1, 0))
        if mask & needed != needed or mask & ~(needed | optional | STATE):
            raise Refused(EINVAL)
        for bit, at in MEMBERS.items():
            qp.members[at] = members[at] if mask & bit else qp.members[at]
        qp.state = state
        if state == RESET:
            qp.receives.clear()
        self._flush(qp)
        return []

    def query_qp(self, words: Words) -> Answer:
        qp = self.qps[next(words)]
        no_address = [0, 0, 0, 0]
        return [qp.state, 0, *qp.members, *no_address, *no_address]

    def post_recv(self, words: Words) -> Answer:
        qp, count, _sges = self.qps[next(words)], next(words), next(words)
        for index in range(count):
            wr_id = next(words)
            take(words, 3 * next(words))
            if qp.state == RESET or len(qp.receives) == qp.depth:
                raise Refused(EINVAL if qp.state == RESET else ENOMEM, index)
            qp.receives.append(wr_id)
            self._flush(qp)
        return []

    def _flush(self, qp: Qp) -> None:
        while qp.state == ERR and qp.receives:
            due = time.monotonic() + self.flush_seconds
            self.cqs[qp.recv_cq].append((due, [qp.receives.pop(0), WR_FLUSH_ERR, qp.number]))

    def poll_cq(self, words: Words) -> Answer:
        cq, most = self.cqs[next(words)], next(words)
        ready = [completion for due, completion in cq[:most] if due <= time.monotonic()]
        del cq[: len(ready)]
        return [len(ready), *itertools.chain(*ready)]

    def sleep(self, words: Words) -> Answer:
        """A simulator would run its clock here. Returning early is always right."""
        time.sleep(min(next(words) / 1e9, 0.01))
        return []

    wait = sleep


def serve(device: Device) -> None:
    print("qpkit-agent 1", flush=True)
    for line in sys.stdin:
        if line.startswith(":") or not line.strip():
            continue
        name, *words = line.split()
        call = getattr(device, name, None)
        try:
            answer = [0, *call(int(word, 16) for word in words)] if call else [EOPNOTSUPP]
        except Refused as refusal:
            answer = list(refusal.args)
        print("=", *(f"{word:x}" for word in answer), flush=True)


if __name__ == "__main__":
    serve(Device())
