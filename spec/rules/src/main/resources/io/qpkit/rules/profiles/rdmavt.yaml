version: 1
name: rdmavt
title: The verbs library under qib and hfi1, of about Linux 4.9, as a caller in the kernel sees it
basis: source
origin: rdmavt's qp.c, which carries no version, so the range is an estimate; and the loopback of Linux 6.12.122.
applies_to: {driver: [hfi1, qib], kernel: {from: 4.9, to: 4.10}}

supports: [RC, UC, UD, SMI, GSI, SQD, SRQ, FAST_REGISTRATION]
lacks: [XRC_INI, XRC_TGT, RAW_PACKET]

choices:
  transition.cur-state.untrue: {takes: accepted, source: rvt_modify_qp (Linux about 4.9)}
  transition.reset-to-err: {takes: refused, source: rvt_modify_qp (Linux about 4.9) asks the table first; rvt_error_qp (Linux about 4.9) is not reached}
  transition.av-adds-port: {takes: accepted, source: rvt_modify_qp (Linux about 4.9)}
  modify.read-depth.rounding: {takes: exact, source: rvt_modify_qp (Linux about 4.9)}
  modify.access-flags.masking: {takes: exact, source: rvt_query_qp (Linux about 4.9)}
  reset.unpolled-completions: {takes: kept, source: rvt_reset_qp (Linux about 4.9)}
  create.capacity.zero: {takes: [accepted, refused], source: "rvt_create_qp (Linux about 4.9), which refuses only four zeros at once"}
  create.capacity.inline: {takes: ignored, source: rvt_create_qp (Linux about 4.9)}
  create.capacity.rounding: {takes: exact, source: rvt_create_qp (Linux about 4.9)}
  post.too-many-sges.errno: {takes: einval, source: "rvt_post_one_wr, rvt_post_recv, rvt_post_srq_recv (Linux about 4.9)"}
  flush.first-queue: {takes: receives, source: rvt_error_qp (Linux about 4.9)}
  create.srq.uc: {takes: accepted, source: rvt_create_qp (Linux about 4.9)}
  fault.rc.send-lkey: {takes: refused, source: rvt_post_one_wr (Linux about 4.9)}
  fault.unreliable.send-lkey: {takes: refused, source: rvt_post_one_wr (Linux about 4.9)}
  fault.unreliable.opcode: {takes: refused, source: rvt_qp_valid_operation (Linux about 4.9)}
  fault.rc.local-key: {takes: [refused, operation-error], source: "rvt_post_one_wr (Linux about 4.9), which defers a fenced LOCAL_INV"}
  fault.rc.no-requester-depth: {takes: refused, source: rvt_qp_valid_operation (Linux about 4.9)}
  sqd.drained-event.unasked: {takes: missing, source: rvt_modify_qp (Linux about 4.9)}
  sqd.modify-while-draining: {takes: accepted, source: rvt_modify_qp (Linux about 4.9)}
  migration.modify: {takes: [refused, accepted], source: "rvt_modify_qp (Linux about 4.9), which allows REARM on entering RTS"}
  migration.local-event: {takes: raised, source: rvt_modify_qp (Linux about 4.9)}
  query.sq-psn: {takes: posted, source: "rvt_post_one_wr, rvt_query_qp (Linux about 4.9)"}
  fault.ud.address-pd: {takes: refused, source: rvt_qp_valid_operation (Linux about 4.9)}
  fault.rc.atomic-buffer: {takes: [refused, runs], source: "rvt_qp_valid_operation (Linux about 4.9), which takes a longer one"}
  query.cur-state: {takes: exact, source: rvt_query_qp (Linux about 4.9)}
  query.service-level: {takes: exact, source: rvt_query_qp (Linux about 4.9)}
  query.alt-timeout: {takes: other, source: rvt_modify_qp (Linux about 4.9)}
  query.after-reset: {takes: [address, settings, clear], source: rvt_init_qp (Linux about 4.9)}
  create.unsupported-type.errno: {takes: einval, source: rvt_create_qp (Linux about 4.9)}
  post.full-and-too-many-sges.errno: {takes: einval, source: "rvt_post_one_wr, rvt_post_recv (Linux about 4.9)"}
  srq.no-own-queue.errno: {takes: einval, source: rvt_post_recv (Linux about 4.9)}

departures:
  - {rule: range.timeout, outcome: accepted, says: Neither timeout is checked., source: rvt_modify_qp (Linux about 4.9)}
  - {rule: range.read-depth.requester, outcome: accepted, says: max_rd_atomic is stored unchecked., source: rvt_modify_qp (Linux about 4.9)}
  - {rule: rc.timeout.zero, outcome: fails, says: A timeout of 0 is a period like any other., source: rvt_modify_qp (Linux about 4.9)}
  - {rule: sqd.drained-event, outcome: missing, says: en_sqd_async_notify is not kept., source: "rvt_modify_qp, rvt_query_qp (Linux about 4.9)"}
  - rule: range.port
    cases: range/*/alt-port-num-*
    seen: modify_qp * -> ok
    says: alt_port_num is never looked at; the alternate port is that of alt_ah_attr.
    source: rvt_modify_qp (Linux about 4.9)
  - rule: post.inline-too-long
    outcome: accepted
    says: There is no inline data, and the flag is not looked at.
    source: rvt_create_qp, rvt_post_one_wr (Linux about 4.9)

  # Between two QPs of one port a request is copied across, and no packet is made.
  - {rule: fault.rc.psn-ahead, cases: "*psn-ahead*", sometimes: true, says: Loopback has no PSNs., source: rvt_ruc_loopback (Linux 6.12)}
  - {rule: rc.duplicate, cases: psn/rc/duplicate/*, sometimes: true, says: Loopback runs a duplicate., source: rvt_ruc_loopback (Linux 6.12)}
  - {rule: rc.duplicate.atomic, cases: psn/rc/duplicate/*, sometimes: true, says: Loopback runs a duplicate., source: rvt_ruc_loopback (Linux 6.12)}
  - {rule: rc.duplicate.unknown-atomic, outcome: answered, sometimes: true, says: Loopback has no PSNs., source: rvt_ruc_loopback (Linux 6.12)}
  - {rule: fault.rc.retries, cases: retry/rc/answer-lost/*, sometimes: true, says: Loopback needs no answer., source: rvt_ruc_loopback (Linux 6.12)}
  - {rule: rc.retry.not-early, outcome: early, sometimes: true, says: Loopback gives up at once., source: rvt_ruc_loopback (Linux 6.12)}
  - {rule: fault.rc.path-mtu, outcome: runs, sometimes: true, says: Loopback has no MTU., source: rvt_ruc_loopback (Linux 6.12)}
  - {rule: fault.uc.path-mtu, outcome: runs, sometimes: true, says: Loopback has no MTU., source: rvt_ruc_loopback (Linux 6.12)}
  - {rule: fault.uc.rkey, outcome: responder-enters-err, sometimes: true, says: Loopback treats UC as RC., source: rvt_ruc_loopback (Linux 6.12)}
  - {rule: fault.uc.qp-access, outcome: responder-enters-err, sometimes: true, says: Loopback treats UC as RC., source: rvt_ruc_loopback (Linux 6.12)}
  - {rule: event.comm-est, outcome: missing, sometimes: true, says: Loopback never raises COMM_EST., source: rvt_ruc_loopback (Linux 6.12)}

kernel:
  ib_rvt_state_ops: The table of what each state allows, from which the rules take theirs.
  alloc_qpn: >-
    SMI is 0 and GSI is 1, once for each port, and a second gets EINVAL. Other numbers go on from the last one given, in the
    driver's step, pass over a reserved range, and change parity on wrapping; so a freed number is not soon reused. ENOMEM
    when none is free.
  rvt_free_qpn: Clears a number's bit, but not the flag of an SMI or GSI QP, so the port never gets another.
  rvt_create_qp: >-
    Capacities are granted exactly, and inline data is written back as 0. With an SRQ the receive capacities are not looked
    at. An unknown type, an unknown creation flag or a special QP on a bad port gets EINVAL; one QP too many gets ENOMEM.
  rvt_modify_qp: >-
    Believes CUR_STATE. Refuses a multicast DLID, a P_Key index past the table, min_rnr_timer above 31, retry counts above
    7, a QP number above 24 bits, too great a responder depth, and PORT on a special QP. The driver below checks the MTU and
    may lower it. ARMED cannot be set; REARM needs RTS and MIGRATED needs RTS or SQD. Migrating copies the alternate path,
    port and P_Key index. alt_timeout is never stored. sq_draining is set if sends have started.
  rvt_error_qp: >-
    Does nothing in RESET or ERR. The receive in progress gets the status of the fault, and the others are flushed before
    the call returns, as solicited. Sends are flushed later, by the driver's send engine. With an SRQ the caller raises
    QP_LAST_WQE_REACHED.
  rvt_init_qp: A reset clears the Q_Key, the access flags, the PSNs and the destination, and leaves the path MIGRATED.
  rvt_destroy_qp: Resets the QP first, so nothing completes.
  rvt_query_qp: Reports max_recv_wr 0 with an SRQ, en_sqd_async_notify 0, and the PSNs as they now stand.
  rvt_post_recv: >-
    EINVAL in RESET, with an SRQ or for too many entries, and ENOMEM when full. In ERR the flush comes before the call
    returns.
  rvt_post_send: EINVAL before RTS, with bad_wr left unset.
  rvt_qp_valid_operation: >-
    EINVAL for an opcode that the type lacks, a privileged one from user space, an atomic whose own buffer is short or
    misaligned, a read or atomic with max_rd_atomic 0, and an address handle of another PD.
  rvt_post_one_wr: >-
    EINVAL for too many entries or a bad lkey, and ENOMEM when full; entries of no bytes are skipped. REG_MR and an unfenced
    LOCAL_INV take effect during the post, and take no slot if unsignaled.
  rvt_post_srq_recv: EINVAL for too many entries, and ENOMEM when full.
  rvt_ruc_loopback: >-
    Serves RC and UC QPs whose peer is on the same port, so give the suite a peer to test the wire. A deferred LOCAL_INV of a
    bad key completes with LOC_PROT_ERR and leaves the QP in RTS; the profile does not excuse that.

provider:
  rvt_create_mmap_info: >-
    A process gets the receive ring mapped and can post to it without entering the kernel, and so without the checks and
    the flush of rvt_post_recv. The providers were not read.

out_of_scope:
  rvt_driver_qp_init: Setting up and freeing the tables of QPs.
  rvt_clear_mr_refs: The counting of references to regions.
