package io.qpkit.internal.kit.export;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Sge;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The C for the calls that create, change and post. Each leaves its errno, or 0, in {@code err}. */
record Calls(DeviceInfo device, Symbols symbols) {
    /** Empty for an observation that is no such call. */
    List<String> of(Observation seen) {
        if (seen instanceof Observation.PdAllocated made) {
            return create("pd", made.made(), "ibv_alloc_pd(context)");
        }
        if (seen instanceof Observation.CqCreated made) {
            return create("cq", made.made(), "ibv_create_cq(context, " + made.cqe() + ", NULL, channel, 0)");
        }
        if (seen instanceof Observation.AhCreated made) {
            return create(
                    "ah",
                    made.made(),
                    "ibv_create_ah(" + symbols.of(made.pd()) + ", &(struct ibv_ah_attr)" + route(made.attr()) + ")");
        }
        if (seen instanceof Observation.SrqCreated made) {
            return Seq.concat(
                    List.of("srq_init = (struct ibv_srq_init_attr){.attr = {.max_wr = " + unsigned(made.maxWr())
                            + ", .max_sge = " + unsigned(made.maxSge()) + "}};"),
                    create("srq", made.made(), "ibv_create_srq(" + symbols.of(made.pd()) + ", &srq_init)"));
        }
        if (seen instanceof Observation.MrRegistered made) {
            return register(made);
        }
        if (seen instanceof Observation.QpCreated made) {
            return createQp(made);
        }
        if (seen instanceof Observation.QpModified modified) {
            return modify(modified);
        }
        if (seen instanceof Observation.SendsPosted posted) {
            return post("send", "ibv_post_send", posted.qp(), Seq.map(posted.chain(), this::send));
        }
        if (seen instanceof Observation.RecvsPosted posted) {
            return post(
                    "recv",
                    posted.queue() instanceof Srq ? "ibv_post_srq_recv" : "ibv_post_recv",
                    posted.queue(),
                    Seq.map(posted.chain(), wr -> request(wr.wrId(), wr.sgList())));
        }
        if (seen instanceof Observation.SrqModified modified) {
            String mask = flags(
                    Stream.of(
                                    modified.maxWr().isPresent() ? "MAX_WR" : "",
                                    modified.limit().isPresent() ? "LIMIT" : "")
                            .filter(flag -> !flag.isEmpty())
                            .toList(),
                    "IBV_SRQ_");
            return call("ibv_modify_srq(" + symbols.of(modified.srq()) + ", &(struct ibv_srq_attr){.max_wr = "
                    + unsigned(modified.maxWr().orElse(0)) + ", .srq_limit = "
                    + unsigned(modified.limit().orElse(0)) + "}, " + mask + ")");
        }
        if (seen instanceof Observation.CqArmed armed) {
            return call("ibv_req_notify_cq(" + symbols.of(armed.cq()) + ", " + (armed.solicitedOnly() ? 1 : 0) + ")");
        }
        if (seen instanceof Observation.GroupChanged changed) {
            return call((changed.attach() ? "ibv_attach_mcast(" : "ibv_detach_mcast(") + symbols.of(changed.qp())
                    + ", (union ibv_gid[]){" + gid(changed.group()) + "}, " + lid(changed.group()) + ")");
        }
        return seen instanceof Observation.Destroyed destroyed
                ? call(destructor(destroyed.handle()) + "(" + symbols.of(destroyed.handle()) + ")")
                : List.of();
    }

    static String field(QpField field) {
        return "attr." + field.cName();
    }

    private List<String> create(String kind, Observation.Made<?> made, String call) {
        String name = symbols.declare(kind, made.handle());
        return List.of(name + " = " + call + ";", "err = " + name + " ? 0 : errno;");
    }

    private static List<String> call(String call) {
        return List.of("err = " + call + ";");
    }

    private List<String> register(Observation.MrRegistered made) {
        Mr mr = made.made().handle();
        String name = symbols.declare("mr", mr);
        return List.of(
                name + " = reg_mr(&" + name + "_at, " + symbols.of(made.pd()) + ", " + (mr == null ? 4096 : mr.length())
                        + ", " + flags(new TreeSet<>(made.access()), "IBV_ACCESS_") + ");",
                "err = " + name + " ? 0 : errno;");
    }

    private List<String> createQp(Observation.QpCreated made) {
        QpInitAttr init = made.attr();
        QpCap cap = init.cap();
        List<String> lines = new ArrayList<>(List.of(
                "qp_init = (struct ibv_qp_init_attr){",
                "\t.qp_type = IBV_QPT_" + init.type() + ", .send_cq = " + symbols.of(init.sendCq()) + ", .recv_cq = "
                        + symbols.of(init.recvCq()) + (init.srq() == null ? "" : ", .srq = " + symbols.of(init.srq()))
                        + (init.sqSigAll() ? ", .sq_sig_all = 1," : ","),
                "\t.cap = {.max_send_wr = " + unsigned(cap.maxSendWr()) + ", .max_recv_wr = "
                        + unsigned(cap.maxRecvWr()) + ", .max_send_sge = " + unsigned(cap.maxSendSge())
                        + ", .max_recv_sge = " + unsigned(cap.maxRecvSge()) + ", .max_inline_data = "
                        + unsigned(cap.maxInlineData()) + "}};"));
        lines.addAll(create("qp", made.made(), "ibv_create_qp(" + symbols.of(made.pd()) + ", &qp_init)"));
        String name = symbols.of(made.made().handle());
        return made.made().handle() == null
                ? lines
                : Seq.append(lines, name + "_num = " + name + " ? " + name + "->qp_num : 0;");
    }

    private List<String> modify(Observation.QpModified modified) {
        QpAttr attr = modified.attr();
        List<String> lines = new ArrayList<>(List.of("attr = (struct ibv_qp_attr){.qp_state = IBV_QPS_"
                + attr.state().orElse(QpState.RESET)
                + (modified.mask().has(Attr.CUR_STATE)
                        ? ", .cur_qp_state = IBV_QPS_" + attr.curState().orElse(QpState.RESET)
                        : "")
                + "};"));
        Arrays.stream(QpField.values())
                .filter(attr::has)
                .forEach(field -> lines.add(field(field) + " = " + value(field, attr.get(field)) + ";"));
        attr.ahAttr().ifPresent(av -> lines.add("attr.ah_attr = (struct ibv_ah_attr)" + route(av) + ";"));
        attr.altAhAttr().ifPresent(av -> lines.add("attr.alt_ah_attr = (struct ibv_ah_attr)" + route(av) + ";"));
        return Seq.concat(
                lines, call("ibv_modify_qp(" + symbols.of(modified.qp()) + ", &attr, " + modified.mask() + ")"));
    }

    String value(QpField field, long value) {
        if (field == QpField.DEST_QP_NUM) {
            return symbols.qpNumber((int) value);
        }
        return field == QpField.PORT_NUM || field == QpField.ALT_PORT_NUM ? port(value) : Symbols.hex(value);
    }

    private List<String> post(String kind, String function, Handle queue, List<String> requests) {
        List<String> lines = new ArrayList<>(List.of("{", "\tstruct ibv_" + kind + "_wr *bad = NULL, wr[] = {"));
        for (int at = 0; at < requests.size(); at++) {
            lines.add(
                    "\t\t{" + requests.get(at) + (at + 1 < requests.size() ? ", .next = wr + " + (at + 1) : "") + "},");
        }
        return Seq.concat(
                lines,
                List.of(
                        "\t};",
                        "\terr = " + function + "(" + symbols.of(queue) + ", wr, &bad);",
                        "\tbad_wr = bad ? bad - wr : -1;",
                        "}"));
    }

    private String request(long wrId, List<Sge> sgList) {
        String entries = sgList.stream()
                .map(sge -> "{(uintptr_t)(" + symbols.pointer(sge.addr()) + "), " + sge.length() + ", "
                        + symbols.key(sge.lkey(), sge.addr(), false) + "}")
                .collect(Collectors.joining(", "));
        return ".wr_id = " + Symbols.hex(wrId)
                + (sgList.isEmpty()
                        ? ""
                        : ", .num_sge = " + sgList.size() + ",\n\t\t\t .sg_list = (struct ibv_sge[]){" + entries + "}");
    }

    private String send(SendWr wr) {
        String text = ".opcode = IBV_WR_" + wr.opcode() + ", .send_flags = "
                + flags(new TreeSet<>(wr.flags()), "IBV_SEND_") + ", " + request(wr.wrId(), wr.sgList())
                + (wr.immData() == 0 ? "" : ", .imm_data = htonl(" + unsigned(wr.immData()) + ")");
        SendWr.Datagram ud = wr.ud();
        SendWr.Remote remote = wr.remote();
        // The three share a union, in which a datagram QP reads only its own.
        if (ud != null) {
            return text + ",\n\t\t\t .wr.ud = {" + symbols.of(ud.ah()) + ", " + symbols.qpNumber(ud.remoteQpn()) + ", "
                    + unsigned(ud.remoteQkey()) + "}";
        }
        if (remote == null) {
            return text;
        }
        String target = "(uintptr_t)(" + symbols.pointer(remote.addr()) + "), ";
        String rkey = symbols.key(remote.rkey(), remote.addr(), true);
        return text + ",\n\t\t\t "
                + (wr.opcode() == WrOpcode.ATOMIC_CMP_AND_SWP || wr.opcode() == WrOpcode.ATOMIC_FETCH_AND_ADD
                        ? ".wr.atomic = {" + target + Symbols.hex(remote.compareAdd()) + ", "
                                + Symbols.hex(remote.swap()) + ", " + rkey + "}"
                        : ".wr.rdma = {" + target + rkey + "}");
    }

    private String route(AhAttr av) {
        AhAttr.Grh grh = av.grh();
        return "{.port_num = " + port(av.portNum()) + ", .dlid = " + (grh == null ? "lid" : lid(grh.dgid()))
                + (grh == null
                        ? "}"
                        : ", .is_global = 1,\n\t\t.grh = {.dgid = " + gid(grh.dgid()) + ", .sgid_index = "
                                + (grh.sgidIndex() == device.port().gidIndex() ? "gid_index" : grh.sgidIndex())
                                + ", .hop_limit = " + grh.hopLimit() + ", .flow_label = " + grh.flowLabel() + "}}");
    }

    private String port(long number) {
        return number == device.port().number() ? "port" : Long.toString(number);
    }

    private static String gid(Gid gid) {
        return gid.isMulticast() ? "make_gid(" + Symbols.hex(gid.high()) + ", " + Symbols.hex(gid.low()) + ")" : "gid";
    }

    private String lid(Gid gid) {
        return gid.isMulticast() && device.port().linkLayer() == Port.LinkLayer.INFINIBAND
                ? "0xc000 + " + (gid.low() & 0xff)
                : "lid";
    }

    private static String destructor(Handle handle) {
        if (handle instanceof Pd) {
            return "ibv_dealloc_pd";
        }
        return handle instanceof Mr
                ? "ibv_dereg_mr"
                : "ibv_destroy_" + handle.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    static String flags(Collection<?> flags, String prefix) {
        return flags.isEmpty() ? "0" : flags.stream().map(flag -> prefix + flag).collect(Collectors.joining(" | "));
    }

    static String unsigned(int value) {
        return Symbols.hex(Integer.toUnsignedLong(value));
    }
}
