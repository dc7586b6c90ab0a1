# Device soft (RoCE v2 engine on an in-memory wire with a virtual clock, with the seeded fault unsignaled-flush-dropped) breaks rule flush.send.posted-late (must):
# A send posted in ERR or SQE completes with WR_FLUSH_ERR, signaled or not.
# Source: ib_rvt_state_ops, rvt_post_send, rxe_requester
# It failed again in 5 of 5 reruns.
#
#   create_qp q1 RC -> qp_num=17
#   create_qp q2 RC -> qp_num=18
#   modify_qp q2 RESET -> INIT -> ok
#   modify_qp q2 INIT -> RTR -> ok
#   modify_qp q2 RTR -> RTS -> ok
#   query_qp q2 -> RTS
#   post_send q2 SEND wr_id=1; SEND wr_id=2 unsignaled -> ok
#   poll_cq q2.send -> wr_id=1 RETRY_EXC_ERR
#   poll_cq q2.send -> nothing within 2 s
#   expected wr_id=2 WR_FLUSH_ERR
version: 1
title: "Breaks flush.send.posted-late"
qps:
  q1: RC
  q2: RC
steps:
  - bring: {qp: q2, to: RTS}
  - post_send: {qp: q2, chain: [{}, {signaled: false}]}
