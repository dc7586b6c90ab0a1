version: 1
title: A send error leaves a UD QP in SQE, where it still receives
qps: {a: UD, b: UD}
steps:
  - bring: {qp: [a, b], to: RTS, sq_psn: 100}
  - post_recv: {qp: a, wr_id: 1}
  - post_send: {qp: a, wr_id: 2, lkey: bad}
  - post_send: {qp: a, wr_id: 3}
  - poll: a.send
  - query: a
  - post_send: {qp: b, wr_id: 4}
  - poll: [b.send, a.recv]
  - modify: {qp: a, to: RTS}
  - query: a
