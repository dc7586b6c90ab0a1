version: 1
name: rxe-6.12
title: Soft-RoCE of Linux 6.12 to 7.3, as a program sees it through rdma-core
basis: run
origin: Debian's Linux 6.12.122+deb12-amd64 and Linux 7.3.8, with rdma-core 44, under QEMU.
applies_to: {driver: rxe, kernel: {from: 6.12, to: 7.3}, provider: {from: 40, to: 50}}

supports: [RC, UC, UD, SQD, ATOMICS, SRQ, SRQ_RESIZE, MULTICAST, MW_TYPE_1, MW_TYPE_2]
lacks: [SMI, GSI, XRC_INI, XRC_TGT, RAW_PACKET, PATH_MIGRATION, FAST_REGISTRATION]
limits:
  max_qp_wr: 1048576
  max_sge: 32
  max_cqe: 32767
  max_qp_rd_atom: 128
  max_qp_init_rd_atom: 128
  max_srq_wr: 1048576
  max_srq_sge: 27
  phys_port_cnt: 1
  pkey_tbl_len: 1
  gid_tbl_len: 1024

choices:
  transition.cur-state.untrue: {takes: [accepted, ignored], source: "__qp_chk_state, rxe_qp_from_attr (Linux 6.12)"}
  transition.rate-limit.errno: {takes: eopnotsupp, source: rxe_modify_qp (Linux 6.12)}
  transition.reset-to-err: {takes: refused, source: __qp_chk_state (Linux 6.12)}
  transition.av-adds-port: {takes: [refused, accepted], source: "uverbs_cmd.c:modify_qp (Linux 6.12); rxe_qp_from_attr (Linux 6.12), which does not consult the table without STATE"}
  transition.privileged-qkey: {takes: [refused, accepted], source: "uverbs_cmd.c:modify_qp (Linux 6.12), by the caller's privilege"}
  modify.read-depth.rounding: {takes: [rounded, exact], source: "rxe_qp_from_attr (Linux 6.12), which keeps 0"}
  modify.access-flags.masking: {takes: exact, source: rxe_qp_to_attr (Linux 6.12)}
  flush.fault.earlier-sends: {takes: [flushed, finished], source: "rxe_requester (Linux 6.12), and only an RC send can still be waiting"}
  reset.unpolled-completions: {takes: kept, source: "rxe_qp_reset, rxe_qp_do_cleanup (Linux 6.12)"}
  create.capacity.zero: {takes: [accepted, refused], source: "rxe_qp_chk_cap (Linux 6.12) takes it; rxe_cq_chk_attr, rxe_srq_chk_init (Linux 6.12) do not"}
  create.capacity.inline: {takes: [accepted, refused], source: "rxe_qp_chk_cap (Linux 6.12), up to 512 bytes"}
  create.capacity.rounding: {takes: [rounded, exact], source: "rxe_init_sq, rxe_init_rq (Linux 6.12)"}
  create.srq.uc: {takes: accepted, source: rxe_qp_chk_init (Linux 6.12)}
  av.alt-path.unsupported: {takes: [refused, accepted], source: "_ib_modify_qp (Linux 6.12) refuses ALT_PATH, and PATH_MIG_STATE alone is stored"}
  fault.rc.send-lkey: {takes: protection-error, source: "do_read, do_atomic (Linux 6.12), but for sends and writes see the departures"}
  fault.ud.too-long: {takes: dropped, source: rxe_requester (Linux 6.12)}
  fault.rc.no-requester-depth: {takes: waits, source: check_init_depth (Linux 6.12)}
  fault.rc.recv-too-short: {takes: operation-error, source: "copy_data, send_data_in (Linux 6.12)"}
  fault.unreliable.recv-too-short:
    {takes: [dropped, receive-fails, responder-enters-err], source: "rxe_receiver (Linux 6.12), for UD, UD with an SRQ, and UC"}
  fault.rc.recv-lkey: {takes: both-enter-err, source: send_data_in (Linux 6.12)}
  fault.unreliable.recv-lkey: {takes: responder-enters-err, source: send_data_in (Linux 6.12)}
  fault.rc.misaligned-atomic:
    {takes: [refused, invalid-request], source: "validate_send_wr (rdma-core 65), which extended verbs skip; atomic_reply (Linux 6.12)"}
  fault.rc.invalidate-key:
    {takes: [responder-enters-err, delivered-as-send], source: "execute, rxe_receiver (Linux 6.12), and another QP's window seems to be left alone since WITH_INV is the wrong bit"}
  post.too-many-sges.errno: {takes: einval, source: "validate_send_wr, rxe_post_one_recv (rdma-core 65)"}
  srq.limit.failed-receive: {takes: raised, source: get_srq_wqe (Linux 6.12)}
  sqd.drained-event.unasked: {takes: raised, source: req_check_sq_drain_done (Linux 6.12)}
  sqd.modify-while-draining: {takes: refused, source: __qp_chk_state (Linux 6.12)}
  srq.modify.tight: {takes: [refused, accepted], source: "rxe_srq_chk_attr, resize_finish (Linux 6.12), by the ring's rounded size"}
  completion.sender-immediate-flag: {takes: set, source: make_send_cqe (Linux 6.12)}
  completion.connected-grh-flag: {takes: set, source: do_complete (Linux 6.12)}
  query.sq-psn: {takes: sent, source: rxe_qp_to_attr (Linux 6.12)}
  mr.deregistered-in-use: {takes: [kept, err], source: "read_reply, copy_data (Linux 6.12), and a send's own fault shows as a flush"}
  fault.rc.atomic-buffer: {takes: runs, source: validate_send_wr (rdma-core 65); do_atomic (Linux 6.12)}
  query.cur-state: {takes: exact, source: rxe_qp_to_attr (Linux 6.12)}
  query.service-level: {takes: other, source: rxe_av_from_attr (Linux 6.12)}
  query.after-reset: {takes: [address, psns, settings, clear], source: "rxe_qp_reset (Linux 6.12), which clears nothing that was set"}
  rc.duplicate.revoked-read: {takes: refused, source: read_reply (Linux 6.12)}
  post.unpolled-completions: {takes: accepted, source: do_complete (Linux 6.12)}
  create.capacity.sge-over-limit: {takes: refused, source: rxe_qp_chk_cap (Linux 6.12)}
  srq.no-own-queue.errno: {takes: einval, source: rxe_post_recv (rdma-core 65)}
  mw.holds-qp: {takes: refused, source: rxe_qp_chk_destroy (Linux 6.12)}
  fault.rc.bind-window: {takes: [bind-error, refused], source: rxe_check_bind_mw (Linux 6.12); ibv_bind_mw (rdma-core 44)}
  fault.uc.bind-window: {takes: [bind-error, refused], source: rxe_check_bind_mw (Linux 6.12); ibv_bind_mw (rdma-core 44)}
  fault.rc.invalidate-unheld: {takes: runs, source: "rxe_check_invalidate_mw (Linux 6.12), which looks at no QP"}

departures:
  - rule: fault.uc.invalidate
    outcome: operation-error
    evidence: seen
    says: LOCAL_INV is an opcode of RC alone.
    source: rxe_wr_opcode_info, rxe_requester (Linux 6.12)
  - {rule: range.pkey-index, outcome: accepted, evidence: seen, says: The P_Key index is stored unchecked., source: rxe_qp_chk_attr (Linux 6.12)}
  - rule: range.path-mtu
    outcome: accepted
    cases: range/*/path-mtu-below
    evidence: seen
    says: Only the upper end of the path MTU is checked.
    source: rxe_qp_chk_attr (Linux 6.12)
  - {rule: range.retry-count, outcome: accepted, evidence: seen, says: Both retry counts are stored unchecked., source: rxe_qp_chk_attr (Linux 6.12)}
  - {rule: range.rnr-timer, outcome: accepted, evidence: seen, says: min_rnr_timer is stored unchecked., source: rxe_qp_chk_attr (Linux 6.12)}
  - {rule: range.read-depth.responder, outcome: accepted, evidence: seen, says: max_dest_rd_atomic is unchecked., source: rxe_qp_chk_attr (Linux 6.12)}
  - rule: range.dest-qp-num
    outcome: accepted
    evidence: seen
    says: The destination QP number is stored unchecked.
    source: rxe_qp_chk_attr (Linux 6.12)
  - {rule: ud.qkey.high-bit, outcome: ignored, evidence: seen, says: The request's Q_Key is sent as it is., source: init_req_packet (Linux 6.12)}
  - {rule: rc.retry-count.seven, outcome: waits, evidence: seen, says: A retry_cnt of 7 never runs out., source: rxe_completer (Linux 6.12)}
  - rule: wire.resend.no-rewind
    outcome: earlier
    sometimes: true
    evidence: seen
    says: An RNR NAK acknowledges no packet of its own message, so the resend starts from the first.
    source: rxe_comp.c:check_ack, req_retry (Linux 6.12)
  - rule: wire.retry.wait
    outcome: early
    sometimes: true
    evidence: seen
    says: An ACK timer that was started for an earlier send goes on running.
    source: rxe_req.c:update_state, rxe_completer (Linux 6.12)
  - rule: wire.rnr.wait
    outcome: rounded
    sometimes: true
    evidence: seen
    says: The RNR timer counts in jiffies.
    source: rnrnak_jiffies (Linux 6.12)
  - rule: event.responder-fault
    outcome: missing
    evidence: seen
    says: A responder's fault raises no event, but for a bad rkey on 7.3.
    source: rxe_receiver (Linux 6.12)
  - {rule: event.comm-est, outcome: missing, evidence: seen, says: COMM_EST is never raised., source: rxe_receiver (Linux 6.12)}
  - rule: sqd.retrying-send
    outcome: waits
    evidence: seen
    says: A send that is due for a retry is held until RTS.
    source: req_retry, req_next_wqe (Linux 6.12)
  - rule: srq.last-wqe.once
    outcome: repeated
    evidence: seen
    says: The event is raised each time that the receiver runs in ERR.
    source: flush_recv_queue (Linux 6.12)
  - rule: cq.notify.error
    outcome: missing
    evidence: seen
    says: A failed completion does not count as solicited.
    source: rxe_cq_post, flush_recv_wqe (Linux 6.12)
  - rule: cq.overrun.stops-qp
    outcome: ignored
    cases: cq/*/overrun-by-sends
    evidence: seen
    says: A send's completion is lost without a trace in its QP.
    source: rxe_comp.c:do_complete (Linux 6.12)
  - rule: fault.uc.rkey
    outcome: receive-fails
    evidence: seen
    says: A write with immediate data ends the receive that it took from an SRQ.
    source: rxe_receiver (Linux 6.12)
  - rule: error.unreliable.enters-sqe
    outcome: err
    sometimes: true
    evidence: seen
    says: A send fault leads to ERR, which shows if a flushed receive is polled before the send with its wrong status.
    source: rxe_requester (Linux 6.12)
  - rule: refusal.errno
    outcome: other
    seen: post_send * -> ENOSPC*
    sometimes: true
    evidence: seen
    says: With extended verbs, a full queue, too many entries and too much inline data all get ENOSPC.
    source: rxe.c:wr_complete, wr_set_sge_list, wr_set_inline_data (rdma-core 65)
  - rule: post.bad-wr
    outcome: missing
    seen: ["post_send * -> EINVAL, bad_wr unset", "post_recv * -> EINVAL, bad_wr unset"]
    evidence: seen
    says: A send before RTS, and a receive in RESET or on a QP with an SRQ, are refused with bad_wr left null.
    source: rxe_post_send, rxe_post_recv (rdma-core 65)
  - rule: post.bad-wr
    outcome: missing
    cases: race/*/post-*-against-reset
    sometimes: true
    evidence: seen
    says: A post that a reset overtakes is refused with bad_wr left null.
    source: rxe_post_send, rxe_post_recv (rdma-core 65)

  - rule: transition.invalid
    when: {sets_state: false}
    seen: modify_qp * -> ok
    evidence: seen
    says: A modify without STATE in its mask is not held against the table.
    source: rxe_qp_from_attr (Linux 6.12)
  - rule: transition.forbidden
    when: {sets_state: false}
    seen: modify_qp * -> ok
    evidence: seen
    says: Without STATE, a mask may have any attribute.
    source: rxe_qp_from_attr (Linux 6.12)
  - rule: flush.recv.posted-late
    when: {missing: true}
    evidence: seen
    says: The provider posts a receive without entering the kernel, so one posted in ERR is not flushed.
    source: rxe_post_recv (rdma-core 65)
  - rule: flush.recv.outstanding
    when: {missing: true}
    cases: race/cm/disconnect-against-post-recv
    sometimes: true
    evidence: read
    says: A receive that loses the race is not flushed, and nothing shows that it was posted after the flush.
    source: rxe_post_recv (rdma-core 65)
  - rule: cq.overrun
    cases: cq/*/overrun-by-late-posts
    sometimes: true
    evidence: seen
    says: Receives posted in ERR are not flushed, so they overrun nothing. A run with this profile expects no overrun.
    source: rxe_post_recv (rdma-core 65)
  - rule: post.refused.no-completion
    when: {state: [RESET, INIT, RTR]}
    evidence: seen
    says: A send posted before RTS is queued before the doorbell refuses it, and runs with the next post.
    source: rxe_post_send (rdma-core 65); rxe_post_send (Linux 6.12)
  - rule: flush.fault.own-status
    when: {type: [RC, UC, UD]}
    evidence: seen
    says: A send in which the requester finds a fault completes with WR_FLUSH_ERR, since the QP enters ERR first.
    source: rxe_requester, flush_send_wqe (Linux 6.12)
  - rule: ops.recv.processed
    cases: drop/uc/cut-off
    seen: poll_cq -> nothing*
    sometimes: true
    evidence: seen
    says: The UC message that follows one without a last packet is dropped too.
    source: check_op_seq, do_class_d1e_error (Linux 6.12)
  - rule: unreliable.loss
    cases: [wire/uc/*/middle/*, wire/uc/*/last/*]
    evidence: seen
    says: The UC messages behind one that has lost a later packet are dropped too.
    source: check_op_seq, do_class_d1e_error (Linux 6.12)
  - rule: completion.byte-len
    cases: [wire/uc/send/middle/*, wire/uc/send/last/*]
    evidence: seen
    says: The message behind the one that is dropped too takes its receive.
    source: check_op_seq, do_class_d1e_error (Linux 6.12)
  - rule: data.send
    cases: [wire/uc/*/middle/*, wire/uc/*/last/*]
    evidence: seen
    says: The bytes of a UC send that is dropped too are missing.
    source: check_op_seq, do_class_d1e_error (Linux 6.12)
  - rule: data.write
    cases: [wire/uc/rdma-write-with-imm/middle/*, wire/uc/rdma-write-with-imm/last/*]
    evidence: seen
    says: The bytes of a UC write that is dropped too are missing.
    source: check_op_seq, do_class_d1e_error (Linux 6.12)
  - rule: unreliable.any-psn
    cases: drop/uc/cut-off-by-reset
    seen: poll_cq -> nothing*
    sometimes: true
    evidence: seen
    says: After a UC write without a last packet, the messages that follow are dropped.
    source: check_op_seq, do_class_d1e_error (Linux 6.12)
  - rule: sqd.resumes
    when: {missing: true}
    evidence: seen
    says: SQD -> RTS does not wake the requester, so held sends wait for the next post.
    source: rxe_qp_from_attr (Linux 6.12)
  - rule: event.has-cause
    seen: "* -> *SQ_DRAINED*"
    evidence: seen
    says: SQD -> SQD starts another drain, and raises SQ_DRAINED again.
    source: rxe_qp_sqd (Linux 6.12)
  - rule: sqd.drains
    seen: query_qp -> SQD sq_draining
    sometimes: true
    evidence: seen
    says: SQD -> SQD sets sq_draining again, until the send task has run.
    source: rxe_qp_sqd (Linux 6.12)
  - rule: transition.accepted
    cases: sqd/*-changed
    seen: modify_qp SQD -> RTS* -> EINVAL
    sometimes: true
    evidence: seen
    says: SQD -> SQD sets sq_draining again, so a modify that comes before the send task has run is refused.
    source: rxe_qp_sqd, __qp_chk_state (Linux 6.12)
  - rule: rc.duplicate
    cases: [psn/rc/duplicate/send, psn/rc/duplicate/rdma-write]
    evidence: seen
    says: RQ_PSN does not set the PSN that answers a duplicate, so one that comes before any request is never acknowledged.
    source: rxe_qp_from_attr, duplicate_request (Linux 6.12)
  - rule: rc.duplicate
    cases: second-life/*/duplicate/across-wrap
    sometimes: true
    evidence: read
    says: After a reset, a first duplicate is answered with a PSN of the last life, which only some requesters take for an ACK.
    source: rxe_qp_from_attr, duplicate_request (Linux 6.12)
  - rule: multicast.delivery
    seen: poll_cq -> nothing*
    sometimes: true
    evidence: seen
    says: Attaching joins no IP group, so a datagram arrives only if something else on the host has joined it.
    source: rxe_mcast_add, rxe_send (Linux 6.12)

kernel:
  check_rkey: A request through a window is held against the region's range alone. That is a bug, and is not listed.
  rxe_invalidate_mw: >-
    Checks neither the PD nor the QP, and follows a null pointer for a window that is not bound. Those are bugs, and are not listed.
  rxe_do_local_ops: A bind runs again when a send ahead of it is retried, and then fails. That is a bug, and is not listed.
  rxe_init_sq: >-
    A ring holds one less than a power of two, and that is written back. The gather list and inline data share one space,
    at 16 bytes an entry.
  rxe_qp_chk_init: A caller in the kernel can create one GSI QP; a second gets EINVAL.
  rxe_modify_qp: >-
    A mask bit beyond the standard ones gets EOPNOTSUPP. With AV, the UDP source port is derived from the flow label and
    both QP numbers.
  rxe_qp_chk_attr: ACCESS_FLAGS on a datagram QP gets EINVAL, even without STATE.
  rxe_qp_from_attr: A responder depth above 128 is rounded to 256 and stored in a byte. A timeout is rounded down to jiffies.
  rxe_qp_reset: >-
    The attributes keep their values. The requester takes its place in the ring before the completer empties it, so a QP
    that is reset with sends queued later runs blank entries or stalls. That is a bug, and is not listed.
  rxe_qp_error: A send that fails during a reset takes the QP from RESET to ERR. That is a bug, and is not listed.
  req_next_wqe: A request that SQD holds can run as the QP enters ERR. That is a bug, and is not listed.
  rxe_resp_queue_pkt: Uses the QP after it has passed its reference on, so a destroy can free it first. That is a bug, and is not listed.
  send_data_in: A receive from an SRQ is checked against the QP's PD, not the SRQ's. That is a bug, and is not listed.
  rxe_post_recv: For a caller in the kernel, a receive posted in ERR is flushed at once.
  rxe_post_send: For a caller in the kernel, a send refused before RTS is not queued.
  rxe_requester: Every send fault leads to ERR, never to SQE. The wrong status ends most cases before they see that.
  copy_data: A bad lkey gives EINVAL, which the requester records as LOC_QP_OP_ERR and not LOC_PROT_ERR.
  do_complete: Every receive has IBV_WC_GRH, on RC and UC too, and a send with immediate data has IBV_WC_WITH_IMM.
  flush_send_queue: Once the CQ has overrun, the rest of the queue is dropped without completions.
  check_keys: The P_Key is always the default, whatever the index.
  modify_qp: uverbs answers EPERM to a Q_Key with the high bit, unless the caller is privileged.

provider:
  validate_send_wr: >-
    Refuses too many entries, too much inline data and a misaligned atomic, and prints a line to standard output. Older
    copies return the errno negated.
  rxe_post_send: Rings the doorbell with a system call. An error from that leaves bad_wr null.
  rxe_post_recv: Refuses a QP in RESET, by the state that libibverbs remembers, and a QP with an SRQ. Both leave bad_wr null.
  rxe_modify_qp: Uses the plain command, which cannot carry RATE_LIMIT.
  cq_end_poll: >-
    After ibv_next_poll has found the CQ empty, it skips one more entry, and the CQ then yields blank and old completions.
    That is a bug, and is not listed.
  wr_set_sge_list: Takes each entry to be as long as the first. That is a bug, and is not listed.
  wr_set_inline_data: >-
    The data is taken for a gather list unless wr_flags has IBV_SEND_INLINE, and the list form leaves the length at 0.
    Those are bugs, and are not listed.

out_of_scope:
  process_flush: The imitation lacks FLUSH and ATOMIC_WRITE.
