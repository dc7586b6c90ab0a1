version: 1
name: lab
title: "RoCE v2 engine on an in-memory wire with a virtual clock, behaving like rxe as read from Linux's rxe_qp.c with three tasks for each QP, with the seeded fault unsignaled-flush-dropped"
basis: run
origin: 12 cases on soft:rxe at 2026-12-29T02:51:12Z with qpkit 0.1.0.
applies_to:
  driver: []
supports:
  - GSI
  - RC
  - UC
  - UD
  - SQD
  - PATH_MIGRATION
  - ATOMICS
  - SRQ
  - SRQ_RESIZE
  - MULTICAST
  - FAST_REGISTRATION
lacks:
  - SMI
  - RAW_PACKET
  - XRC_INI
  - XRC_TGT
limits:
  max_qp_wr: 16384
  max_sge: 32
  max_cqe: 1048576
  max_qp_rd_atom: 16
  max_qp_init_rd_atom: 16
  max_srq_wr: 16384
  max_srq_sge: 32
  phys_port_cnt: 1
  pkey_tbl_len: 4
  gid_tbl_len: 8
  max_mtu: 5
  active_mtu: 5
choices:
  av.alt-path.unsupported:
    takes:
      - accepted
  create.capacity.rounding:
    takes:
      - exact
  modify.access-flags.masking:
    takes:
      - exact
  query.alt-timeout:
    takes:
      - exact
  query.cur-state:
    takes:
      - other
  transition.reset-to-err:
    takes:
      - refused
departures:
  - rule: flush.send.unsignaled
    says: It showed in 1 case.
    source: a run on soft:rxe
    seen:
      - poll_cq *
    cases:
      - flush/rc/rts/unsignaled-send
  - rule: range.dest-qp-num
    outcome: accepted
    says: It showed in 1 case.
    source: a run on soft:rxe
    seen:
      - modify_qp *
    cases:
      - range/rc/init-rtr/dest-qp-num-above
  - rule: range.pkey-index
    outcome: accepted
    says: It showed in 2 cases.
    source: a run on soft:rxe
    seen:
      - modify_qp *
    cases:
      - range/rc/init-rtr/pkey-index-above
      - range/rc/init-rtr/alt-pkey-index-above
  - rule: range.read-depth.responder
    outcome: accepted
    says: It showed in 1 case.
    source: a run on soft:rxe
    seen:
      - modify_qp *
    cases:
      - range/rc/init-rtr/max-dest-rd-atomic-above
  - rule: range.rnr-timer
    outcome: accepted
    says: It showed in 1 case.
    source: a run on soft:rxe
    seen:
      - modify_qp *
    cases:
      - range/rc/init-rtr/min-rnr-timer-above
