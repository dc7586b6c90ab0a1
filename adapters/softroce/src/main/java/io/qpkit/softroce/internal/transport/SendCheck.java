package io.qpkit.softroce.internal.transport;

import io.qpkit.softroce.internal.driver.Driver;
import io.qpkit.softroce.internal.driver.Quirk;
import io.qpkit.softroce.internal.packet.Service;
import io.qpkit.softroce.internal.resource.Limits;
import io.qpkit.softroce.internal.resource.Region;
import io.qpkit.softroce.internal.resource.Regions;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Sge;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import org.jspecify.annotations.Nullable;

/** What a post refuses from the request alone, and what the driver leaves to fail when the request runs. */
final class SendCheck {
    private final QueuePair qp;
    private final Driver driver;

    SendCheck(QueuePair qp) {
        this.qp = qp;
        this.driver = qp.driver;
    }

    /** Returns the status that the request will end with, if it is taken although it cannot run. */
    @Nullable
    WcStatus check(SendWr wr) throws VerbsException {
        QpCap cap = qp.handle.cap();
        WcStatus error = checkOperation(wr);
        requireAtMost("num_sge", wr.sgList().size(), cap.maxSendSge());
        if (SendWqe.isAtomic(wr.opcode()) && !checkAtomic(wr) && error == null) {
            error = WcStatus.LOC_LEN_ERR;
        }
        if (isInline(wr)) {
            requireAtMost("the length of inline data", length(wr), cap.maxInlineData());
        }
        if (qp.service == Service.UD
                && (error == null || wr.ud() != null)
                && addressHandle(wr).pd() != qp.pd
                && !driver.has(Quirk.ADDRESS_HANDLES_HAVE_NO_PD)) {
            error = late("the address handle belongs to another PD");
        }
        if (driver.has(Quirk.SEND_KEYS_ARE_CHECKED_AT_POST) && !SendWqe.isLocal(wr.opcode())) {
            boolean writes = SendWqe.fetches(wr.opcode()) || wr.opcode() == WrOpcode.SEND_WITH_INV;
            if (!qp.engine.regions.allow(qp.pd, wr.sgList(), writes ? Access.LOCAL_WRITE.bit() : Region.LOCAL_READ)) {
                throw Limits.invalid("an lkey does not open its entry's range");
            }
        }
        return error;
    }

    static long length(SendWr wr) {
        return SendWqe.isLocal(wr.opcode()) ? 0 : Regions.totalLength(wr.sgList());
    }

    /** The flag means something only where the request carries data. */
    boolean isInline(SendWr wr) {
        return wr.has(SendFlag.INLINE)
                && !SendWqe.fetches(wr.opcode())
                && !SendWqe.isLocal(wr.opcode())
                && !driver.has(Quirk.INLINE_IS_IGNORED);
    }

    AddressHandle addressHandle(SendWr wr) throws VerbsException {
        SendWr.Datagram ud = wr.ud();
        if (ud == null) {
            throw Limits.invalid("a send on a " + qp.type + " QP needs an address handle");
        }
        return qp.engine.addressHandles.get(ud.ah());
    }

    private void requireAtMost(String name, long value, int most) throws VerbsException {
        if (value > most && driver.has(Quirk.OVERSIZE_SEND_IS_ENOMEM)) {
            throw new VerbsException(Errno.ENOMEM, name + " is " + value + ", over the queue's " + most);
        }
        Limits.requireRange(name, value, 0, most);
    }

    private WcStatus late(String reason) throws VerbsException {
        if (!driver.has(Quirk.BAD_REQUESTS_FAIL_LATE) || QueuePairs.isSpecial(qp.type)) {
            throw Limits.invalid(reason);
        }
        return WcStatus.LOC_QP_OP_ERR;
    }

    private @Nullable WcStatus checkOperation(SendWr wr) throws VerbsException {
        WrOpcode opcode = wr.opcode();
        if ((SendWqe.isLocal(opcode) || opcode == WrOpcode.SEND_WITH_INV)
                && driver.has(Quirk.NO_INVALIDATING_OPCODES)) {
            throw Limits.invalid("the driver has no " + opcode);
        }
        boolean offered =
                switch (opcode) {
                    case SEND, SEND_WITH_IMM -> true;
                    case RDMA_WRITE, RDMA_WRITE_WITH_IMM, LOCAL_INV, REG_MR -> qp.service != Service.UD;
                    case RDMA_READ, ATOMIC_CMP_AND_SWP, ATOMIC_FETCH_AND_ADD, SEND_WITH_INV -> qp.service == Service.RC;
                };
        if (!offered) {
            return late("a " + qp.type + " QP has no " + opcode);
        }
        boolean remote =
                SendWqe.fetches(opcode) || opcode == WrOpcode.RDMA_WRITE || opcode == WrOpcode.RDMA_WRITE_WITH_IMM;
        if (remote && wr.remote() == null) {
            throw Limits.invalid(opcode + " needs a remote address and key");
        }
        if (opcode == WrOpcode.REG_MR && wr.reg() == null) {
            throw Limits.invalid("REG_MR needs a region");
        }
        if (SendWqe.fetches(opcode) && qp.attrs.readDepth() == 0 && refusesWithoutDepth()) {
            throw Limits.invalid(opcode + " needs a max_rd_atomic of at least 1");
        }
        return null;
    }

    private boolean refusesWithoutDepth() {
        return !driver.has(Quirk.READS_WITHOUT_DEPTH_WAIT)
                && (qp.state() != QpState.ERR || driver.has(Quirk.SEND_KEYS_ARE_CHECKED_AT_POST));
    }

    /** Returns false if the length is wrong and the driver does not notice. */
    private boolean checkAtomic(SendWr wr) throws VerbsException {
        long most = driver.has(Quirk.LONG_ATOMICS_ARE_TAKEN) ? Limits.MESSAGE_BYTES : Long.BYTES;
        long length = length(wr);
        if (driver.has(Quirk.ATOMIC_LENGTH_IS_UNCHECKED)) {
            return length >= Long.BYTES && length <= most;
        }
        Limits.requireRange("the length of an atomic", length, Long.BYTES, most);
        Sge first = wr.sgList().get(0);
        if (driver.has(Quirk.ATOMIC_BUFFER_MUST_BE_ALIGNED)
                && (first.length() < Long.BYTES || first.addr() % Long.BYTES != 0)) {
            throw Limits.invalid("an atomic's first entry must be eight aligned bytes");
        }
        SendWr.Remote remote = wr.remote();
        if (driver.has(Quirk.ATOMIC_TARGET_IS_CHECKED_AT_POST) && remote != null && remote.addr() % Long.BYTES != 0) {
            throw Limits.invalid("an atomic's remote address must be a multiple of 8");
        }
        return true;
    }
}
