# Creating and destroying objects.
version: 1

rules:
  - id: create.accepted
    level: must
    says: A QP of a supported type, with both CQs and capacities within the device's limits, is created in RESET.
    source: rxe_qp_chk_init, rxe_qp_from_init, rvt_create_qp
  - id: create.unsupported-type
    level: must
    says: A QP of a type that the device does not support is refused.
    source: rxe_qp_chk_init, rvt_create_qp
    errno: [EOPNOTSUPP, EINVAL]
  - id: create.unsupported-type.errno
    level: may
    says: A QP type that the device does not support gets EOPNOTSUPP or EINVAL.
    source: rxe_qp_chk_init, rvt_create_qp
    outcomes:
      eopnotsupp: What rxe and a current rdmavt give.
      einval: What an older rdmavt gives.
  - id: create.missing-cq
    level: must
    says: A QP without a send CQ or without a receive CQ is refused.
    source: rxe_qp_chk_init
  - id: create.capacity.over-limit
    level: must
    says: A QP, CQ or SRQ with a capacity over the device's limit is refused.
    source: rxe_qp_chk_cap, rvt_create_qp, set_rq_size and set_kernel_sq_size (WinOF mlx4), rxe_srq_chk_init
    errno: [EINVAL, ENOMEM]
  - id: create.capacity.sge-over-limit
    level: may
    says: A QP with more scatter or gather entries than max_sge, which is the smaller of two limits, is refused or gets them all.
    source: copy_query_dev_fields (Linux core), mlx5_calc_send_wqe and mlx5_calc_rcv_wqe (rdma-core), rxe_qp_chk_cap
    errno: [EINVAL, ENOMEM]
    outcomes:
      refused: rxe has one limit for both.
      accepted: mlx5 grants as many as fit in a work request.
  - id: create.capacity.at-limit
    level: should
    says: A capacity that equals the device's limit is granted.
    source: rxe_qp_chk_cap, rvt_create_qp, set_kernel_sq_size (WinOF mlx4), mlx5_calc_sq_size (rdma-core)
    errno: [EINVAL, ENOMEM]
    outcomes:
      accepted: rxe and rdmavt compare with the limit alone.
      refused: mlx4 and mlx5 need room of their own in the send queue.
  - id: create.capacity.zero
    level: may
    says: A QP with a capacity of zero is created or refused.
    source: rxe_qp_chk_cap, rvt_create_qp, set_rq_size (WinOF mlx4)
    outcomes:
      accepted: rxe takes any.
      refused: mlx4 wants a receive queue from user space, and rdmavt at least one capacity.
  - id: create.capacity.inline
    level: may
    says: A request for inline data, for which verbs publish no limit, is granted, refused, or written back smaller.
    source: rxe_qp_chk_cap, rvt_create_qp, set_kernel_sq_size (WinOF mlx4)
    errno: [EINVAL, ENOMEM]
    outcomes:
      accepted: rxe grants it up to its own limit.
      refused: rxe and mlx4 refuse it past theirs.
      ignored: rdmavt writes back zero.
  - id: create.capacity.written-back
    level: must
    says: The capacities written back are at least those asked for.
    source: ibv_create_qp(3), rxe_qp_init_req, set_rq_size (WinOF mlx4)
  - id: create.capacity.rounding
    level: may
    says: The numbers of requests and entries that are written back are those asked for, or larger.
    source: rvt_create_qp, rxe_init_sq, set_rq_size (WinOF mlx4)
    outcomes:
      exact: rdmavt grants what was asked for.
      rounded: mlx4 rounds up to a power of two, and a current rxe to one less.
  - id: create.srq.ignores-recv-capacity
    level: should
    says: A QP with an SRQ ignores its receive capacities, even over the device's limit.
    source: ibv_create_qp(3), rxe_qp_chk_cap, rvt_create_qp, set_rq_size (WinOF mlx4, mlx5)
    outcomes:
      accepted: rxe and rdmavt do not look at them.
      refused: WinOF's mlx4 wants max_recv_wr to be zero, and mlx5 wants it within the limit.
  - id: create.srq.uc
    level: may
    says: A QP that is neither RC nor UD is created with an SRQ, or refused.
    source: ibv_create_qp(3), rxe_qp_chk_init
    errno: [EINVAL, EOPNOTSUPP]
    outcomes:
      accepted: rxe does not look at the type.
      refused: As the manual page says.
  - id: create.qp-number.special
    level: must
    says: An SMI QP has number 0 and a GSI QP number 1.
    source: alloc_qpn (rdmavt), rxe_qp_init_misc
  - id: create.qp-number.ordinary
    level: must
    says: Any other QP has a 24-bit number above 1 that no live QP has.
    source: alloc_qpn (rdmavt), rxe_qp_init_misc
  - id: create.special.one-per-port
    level: must
    says: A second SMI or GSI QP on a port is refused while the first exists.
    source: alloc_qpn (rdmavt), rxe_qp_chk_init
    errno: [EINVAL, EBUSY]
  - id: create.special.port
    level: must
    says: An SMI or GSI QP on a port that the device does not have is refused.
    source: rvt_create_qp, rxe_qp_chk_init
  - id: create.other-objects
    level: must
    says: A PD, CQ, region, address handle or SRQ that is within the device's limits is created.
    source: rxe_create_cq, rxe_create_ah, rxe_reg_user_mr, rxe_create_srq

  - id: destroy.accepted
    level: must
    says: An object that nothing uses is destroyed; a QP in any state, with or without outstanding requests.
    source: rvt_destroy_qp, rxe_qp_do_cleanup, destroy_qp_common (WinOF mlx4)
  - id: destroy.in-use
    level: must
    says: Destroying a CQ, SRQ or PD that another object uses is refused.
    source: ib_destroy_cq_user, ib_destroy_srq_user, uverbs_free_pd (Linux core)
    errno: [EBUSY]
  - id: destroy.attached
    level: must
    says: Destroying a QP that is attached to a multicast group is refused.
    source: ibv_create_qp(3), uverbs_free_qp (Linux core), rxe_qp_chk_destroy
    errno: [EBUSY]
  - id: destroy.discards
    level: must
    says: The outstanding requests of a destroyed QP do not complete.
    source: rvt_destroy_qp, rxe_qp_do_cleanup
