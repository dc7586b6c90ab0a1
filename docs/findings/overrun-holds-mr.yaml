version: 1
title: A region is deregistered after a write to it has overrun a CQ
steps:
  - create_cq: {cq: small, cqe: 1}
  - create_qp: {qp: a, type: UC, peer: b}
  - create_qp: {qp: b, type: UC, recv_cq: small, peer: a}
  - reg_mr: {mr: r, pd: b.pd}
  - bring: {qp: [a, b], to: RTS}
  - post_recv: {qp: b, count: 4}
  - post_send: {qp: a, opcode: RDMA_WRITE_WITH_IMM, remote_mr: r, count: 4}
  - events
  - destroy: r
