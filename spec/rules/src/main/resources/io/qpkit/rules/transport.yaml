# Completions, delivered bytes and reliability.
version: 1

rules:
  - id: completion.posted
    level: must
    says: A completion carries the wr_id of a request that was posted.
    source: ibv_poll_cq(3) (rdma-core 65)
  - id: completion.once
    level: must
    says: A request completes at most once.
    source: ibv_poll_cq(3) (rdma-core 65); rxe_comp.c:do_complete, rxe_resp.c:do_complete (Linux 6.12)
  - id: completion.in-order
    level: must
    says: The requests of one queue complete in the order in which they were posted.
    source: rxe_comp.c:do_complete, rxe_resp.c:do_complete, rvt_ruc_loopback (Linux 6.12)
  - id: completion.own-cq
    level: must
    says: A completion goes to the CQ of its queue and carries its QP's number, whatever its status.
    source: ibv_poll_cq(3) (rdma-core 65); rvt_error_qp, rxe_comp.c:make_send_cqe (Linux 6.12)
  - id: completion.unsignaled
    level: must
    says: A send that succeeds has a completion exactly when it is signaled or its QP has sq_sig_all.
    source: ibv_post_send(3) (rdma-core 65); rxe_comp.c:do_complete (Linux 6.12)
  - id: completion.needs-message
    level: must
    says: A receive stays posted until a message takes it or its QP enters ERR or RESET.
    source: rvt_get_rwqe, rvt_error_qp (Linux 6.12)
  - id: completion.opcode
    level: must
    says: A successful completion has the opcode of the work that was done.
    source: rxe_comp.c:make_send_cqe, rxe_comp.c:do_complete, rxe_resp.c:do_complete, rvt_ruc_loopback (Linux 6.12)
  - id: completion.byte-len
    level: must
    says: byte_len is the length of the message that was received or read, plus 40 on a datagram QP.
    source: rvt_ruc_loopback, hfi1/ud.c:ud_loopback, rxe_comp.c:make_send_cqe (Linux 6.12)
  - id: completion.immediate
    level: must
    says: A receive has WITH_IMM and the immediate data, or WITH_INV and the key, exactly when the message carried them.
    source: rvt_ruc_loopback, rxe_resp.c:do_complete (Linux 6.12)
  - id: completion.sender-immediate-flag
    level: may
    says: The completion of a send or write with immediate data has WITH_IMM at the sender too, or does not.
    source: rvt_qp_complete_swqe, rxe_comp.c:make_send_cqe, mlx5/cq.c:handle_good_req (Linux 6.12)
    outcomes:
      clear: rdmavt sets no flag.
      set: rxe and mlx5 set it, and put no data with it.
  - id: completion.connected-grh-flag
    level: may
    says: A receive of an RC or UC QP has the GRH flag or not; its buffer holds no GRH either way.
    source: ibv_poll_cq(3) (rdma-core 65); qib_rc_rcv, rxe_resp.c:do_complete (Linux 6.12)
    outcomes:
      clear: qib never sets it.
      set: rxe sets it on every receive.

  - id: data.send
    level: must
    says: A send's gather list arrives byte for byte in the receive's scatter list.
    source: rvt_ruc_loopback, rxe_resp.c:send_data_in (Linux 6.12)
  - id: data.write
    level: must
    says: An RDMA write puts its gather list byte for byte at the remote address.
    source: rvt_ruc_loopback, rxe_resp.c:write_data_in (Linux 6.12)
  - id: data.read
    level: must
    says: An RDMA read puts the remote bytes in its scatter list.
    source: rvt_ruc_loopback, rxe_resp.c:read_reply (Linux 6.12)
  - id: data.atomic
    level: must
    says: An atomic changes the remote word once, by its rule, and returns the value from before.
    source: rvt_ruc_loopback, rxe_resp.c:atomic_reply (Linux 6.12)
  - id: data.atomic-write
    level: must
    says: An atomic write puts its eight bytes at the remote address.
    source: rxe_resp.c:atomic_write_reply (Linux 6.12); test_qpex.py:test_qp_ex_rc_atomic_write (rdma-core 65)
  - id: data.inline
    level: must
    says: An inline send delivers the bytes that its buffer held during the post, whatever its lkey.
    source: ibv_post_send(3) (rdma-core 65)
  - id: data.fence
    level: must
    says: A fenced request does not start until the reads and atomics ahead of it have completed.
    source: rxe_requester (Linux 6.12)
  - id: data.untouched
    level: must
    says: The device writes no byte that a valid request did not name.
    source: rxe_resp.c:check_rkey, rvt_ruc_loopback (Linux 6.12)

  - id: ud.source
    level: must
    says: >-
      A datagram's completion has the sender's QP number, and on InfiniBand and RoCE the GRH flag if its address handle is
      global.
    source: hfi1/ud.c:ud_loopback, rxe_resp.c:do_complete (Linux 6.12); efa_process_cqe (rdma-core 65)
  - id: ud.grh
    level: must
    says: >-
      On InfiniBand and RoCE the first 40 bytes of a datagram's receive hold its GRH, or for IPv4 on RoCE v2 end in its IP
      header.
    source: ibv_post_recv(3) (rdma-core 65); rxe_resp.c:execute, hfi1/ud.c:ud_loopback (Linux 6.12)
  - id: ud.qkey.mismatch
    level: must
    says: A datagram whose Q_Key is not the receiver's is dropped, and takes no receive.
    source: rxe_recv.c:check_keys, hfi1/ud.c:ud_loopback (Linux 6.12)
  - id: ud.qkey.high-bit
    level: should
    says: A send whose remote_qkey has the high bit set carries the sending QP's own Q_Key.
    source: hfi1/ud.c:ud_loopback, rxe_req.c:init_req_packet (Linux 6.12); build_mlx_header (WinOF undated)
    outcomes:
      replaced: hfi1 looks at the bit, and so does mlx4 where it builds the headers itself.
      ignored: rxe sends the value as it is.
  - id: unreliable.no-receive
    level: must
    says: A UC or UD message that finds no receive is dropped; the send succeeds and both QPs carry on.
    source: rxe_receiver, rvt_ruc_loopback, hfi1/ud.c:ud_loopback (Linux 6.12)
  - id: unreliable.loss
    level: must
    says: A lost UC or UD packet costs its own message, which completes no receive, and no other.
    source: hfi1_uc_rcv, qib_uc_rcv (Linux 6.12)
  - id: unreliable.any-psn
    level: must
    says: A UC or UD QP takes a message that starts at any PSN.
    source: rxe_resp.c:check_psn, qib_uc_rcv (Linux 6.12)
  - id: multicast.attach
    level: must
    says: A UD QP can be attached to a multicast GID and detached again; any other type or GID is refused.
    source: ib_attach_mcast (Linux 6.12)
  - id: multicast.delivery
    level: must
    says: A datagram to a multicast group reaches each attached QP once, and no other.
    source: rxe_rcv_mcast_pkt, rxe_attach_mcg (Linux 6.12); ibv_attach_mcast(3) (rdma-core 65) for the single copy

  - id: rc.rnr.waits
    level: must
    says: With rnr_retry 7, a send that finds no receive is retried until there is one.
    source: rxe_completer, rvt_ruc_loopback (Linux 6.12)
  - id: rc.timeout.zero
    level: should
    says: With timeout 0, a send that nobody answers waits for ever.
    source: rxe_qp_from_attr, rvt_modify_qp, rvt_ruc_loopback (Linux 6.12)
    outcomes:
      waits: rxe starts no timer.
      fails: rdmavt computes a period from it as from any other value.
  - id: rc.retry-count.zero
    level: should
    says: With retry_cnt 0, a request that nobody answers is not sent again.
    source: rxe_completer, qib_restart_rc (Linux 6.12)
    outcomes:
      fails: rxe and qib give up at the first timeout.
      repeated: It is sent again, and may then succeed.
  - id: rc.retry-count.seven
    level: should
    says: A retry_cnt of 7 is seven retries, where an rnr_retry of 7 has no end.
    source: qib_restart_rc, rxe_completer (Linux 6.12)
    outcomes:
      fails: qib counts down from any value.
      waits: rxe does not count down from 7.
  - id: rc.retry.not-early
    level: should
    says: Retries run out no sooner than retry_cnt periods of 4.096 us x 2^timeout after the post.
    source: rxe_completer, rxe_qp_from_attr, qib_restart_rc, rvt_ruc_loopback (Linux 6.12)
    outcomes:
      waits: The timer runs between retries.
      early: rdmavt's loopback path fails at once, and rxe rounds the period down to whole jiffies.
  - id: rc.rnr.not-early
    level: should
    says: RNR retries run out no sooner than rnr_retry periods of the responder's min_rnr_timer after the post.
    source: rxe_completer, rvt_ruc_loopback (Linux 6.12)
    outcomes:
      waits: The timer runs between retries.
      early: A timer that counts in ticks may end within the last one.
  - id: rc.duplicate
    level: must
    says: A send or write whose PSNs the responder has already passed is acknowledged again and not carried out.
    source: rxe_resp.c:duplicate_request, qib_rc_rcv (Linux 6.12)
  - id: rc.duplicate.read
    level: must
    says: A read that repeats one of the responder's last max_dest_rd_atomic reads and atomics, at its PSN, is answered again.
    source: rxe_resp.c:duplicate_request, qib_rc_rcv_error (Linux 6.12)
  - id: rc.duplicate.revoked-read
    level: may
    says: A duplicate read whose rkey no longer opens its bytes gets none of them; it fails with REM_ACCESS_ERR, or gets no answer.
    source: rxe_resp.c:read_reply, rxe_receiver, qib_rc_rcv_error (Linux 6.12)
    outcomes:
      refused: rxe answers with a NAK, and its responder enters ERR.
      dropped: qib drops it, so its retries run out.
  - id: rc.duplicate.atomic
    level: must
    says: An atomic whose PSN the responder has passed is not carried out; if it repeats a recent one, it gets that one's result.
    source: rxe_resp.c:duplicate_request, qib_rc_rcv_error (Linux 6.12)
  - id: rc.duplicate.unknown-atomic
    level: should
    says: An atomic whose PSN the responder has passed, and that repeats none since its last reset, gets no answer.
    source: rxe_resp.c:duplicate_request, rxe_qp_reset, qib_rc_rcv_error (Linux 6.12)
    outcomes:
      dropped: rxe and qib drop it, so its retries run out.
      answered: The requester is told of a success that never happened.
  - id: rc.lost-answer
    level: must
    says: A request whose answers are all lost is carried out once, however often it is sent.
    source: rxe_resp.c:duplicate_request, qib_rc_rcv_error (Linux 6.12)
  - id: rc.loss.recovered
    level: must
    says: >-
      While its retries last, a request ends as it would on a perfect wire, whichever of its packets and answers are lost, late,
      doubled or met by an RNR NAK.
    source: rxe_completer, rxe_resp.c:duplicate_request, hfi1_restart_rc (Linux 6.12)
  - id: rc.nak.fails
    level: must
    says: >-
      A NAK for an invalid request, an access error or an operational error fails the request that has its PSN with
      REM_INV_REQ_ERR, REM_ACCESS_ERR or REM_OP_ERR, and acknowledges the sends and writes before it.
    source: rxe_comp.c:check_ack, hfi1/rc.c:do_rc_ack (Linux 6.12)
  - id: rc.read-depth
    level: must
    says: A requester has no more reads and atomics unanswered than its max_rd_atomic, rounded up to a power of two.
    source: rxe_req.c:check_init_depth, qib_make_rc_req (Linux 6.12)
  - id: rc.psn.wraps
    level: must
    says: PSNs count on from 0xffffff to 0, within a message too.
    source: rxe_requester, rxe_resp.c:execute (Linux 6.12)

  - id: mr.register
    level: must
    says: After REG_MR a region answers to the new key, with the new access rights.
    source: rxe_reg_fast_mr, rvt_post_one_wr (Linux 6.12)
  - id: mr.invalidate
    level: must
    says: After LOCAL_INV, or a SEND_WITH_INV that names it, a region answers to no key; invalidating it again is no fault.
    source: rxe_invalidate_mr, rvt_invalidate_rkey, rvt_ruc_loopback (Linux 6.12)
  - id: mr.deregistered-in-use
    level: may
    says: Deregistering a region under a request leaves the QPs to meet the key's fault, or moves those that use it to ERR at once; a send that has left may still arrive.
    source: rxe_resp.c:read_reply, rvt_qp_mr_clean (Linux 6.12)
    outcomes:
      kept: rxe looks the key up again for each packet.
      err: rdmavt stops each QP that holds the region.

  - id: device.answers
    level: must
    says: Every call returns without a crash, and a poll or a query of a sound object succeeds.
    source: ibv_poll_cq(3), ibv_query_qp(3) (rdma-core 65)
