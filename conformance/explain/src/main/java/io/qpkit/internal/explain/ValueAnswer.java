package io.qpkit.internal.explain;

import io.qpkit.internal.model.Model;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Labels;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.internal.model.rule.RefusalReason;
import io.qpkit.internal.model.rule.RuleIndex;
import io.qpkit.rules.Level;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the values that a person has given. Each one that is not known is replaced by one that passes. */
public final class ValueAnswer {
    private static final int BYTE = 0xff;

    private final RuleBook rules;
    private final AttrText given;
    private final @Nullable DeviceInfo device;
    private final Port.@Nullable LinkLayer link;
    private final Set<String> unknown = new LinkedHashSet<>();
    private final Map<QpField, Long> overflows = new EnumMap<>(QpField.class);

    /** With a device, {@code link} is its port's. */
    public ValueAnswer(RuleBook rules, AttrText given, @Nullable DeviceInfo device, Port.@Nullable LinkLayer link) {
        this.rules = rules;
        this.given = given;
        this.device = device;
        this.link = link;
    }

    /** For the values alone, whatever the cell. */
    public Answer answer() {
        List<Problem> problems =
                problems(QpType.RC, QpState.INIT, QpState.INIT, given.selected().without(Attr.CUR_STATE));
        boolean refused = refuses(problems);
        return finish(
                new TextBlock().line(ExplanationText.verdict(refused) + ": the values"),
                Answer.facts("verdict", ExplanationText.verdict(refused)),
                problems,
                refused);
    }

    public Answer answer(Explanation explanation) {
        Question question = explanation.question();
        List<Problem> problems = problems(question.type(), question.from(), question.to(), question.mask());
        boolean refused = refuses(problems) || !(explanation instanceof Explanation.Legal);
        TextBlock block = ExplanationText.heading(question, refused).add(ExplanationText.reasons(explanation));
        AttrMask ignored = given.selected().without(question.mask()).without(Attr.STATE);
        if (!ignored.isEmpty()) {
            block.field("ignored", "the values for " + ignored + ", which the mask does not have");
        }
        Map<String, Object> facts = ExplanationText.facts(explanation);
        facts.put("verdict", ExplanationText.verdict(refused));
        return finish(block, facts, problems, refused);
    }

    /** A value out of range counts, although some drivers let it pass. */
    private static boolean refuses(List<Problem> problems) {
        return problems.stream()
                .anyMatch(problem -> problem.weight() != Problem.Weight.HARMFUL
                        && (problem.reason() == null || problem.reason().rule().level() != Level.MAY));
    }

    private Answer finish(TextBlock block, Map<String, Object> facts, List<Problem> problems, boolean refused) {
        for (Problem problem : problems) {
            block.add(problem);
            RefusalReason reason = problem.reason();
            if (reason != null && problem.weight() == Problem.Weight.MAY_BE_REFUSED) {
                reason.rule().outcomes().forEach(outcome -> block.field("  " + outcome.name(), outcome.description()));
            }
        }
        QpAttr timers = QpAttr.EMPTY;
        for (QpField field : List.of(QpField.TIMEOUT, QpField.RETRY_CNT, QpField.RNR_RETRY, QpField.MIN_RNR_TIMER)) {
            Long value = given.names(field.cName()) ? given.value(field.cName()) : null;
            timers = value == null || value > field.largest() ? timers : timers.with(field, value);
        }
        RetryTime.untilRetryExceeded(timers).ifPresent(text -> block.field("retries", text));
        RetryTime.untilRnrExceeded(timers).ifPresent(text -> block.field("RNR retries", text));
        RetryTime.retryExceededNs(timers).ifPresent(ns -> facts.put("retry_exceeded_after_ns", ns));
        if (!unknown.isEmpty()) {
            block.field("not checked", String.join("; ", unknown));
        }
        facts.put(
                "problems",
                Seq.map(
                        problems,
                        problem -> Answer.facts(
                                "weight",
                                problem.weight().name().toLowerCase(Locale.ROOT),
                                "rule",
                                problem.reason() == null
                                        ? null
                                        : problem.reason().rule().id(),
                                "cause",
                                problem.cause(),
                                "mend",
                                problem.mend())));
        facts.put("not_checked", List.copyOf(unknown));
        return new Answer(block.lines(), facts, refused);
    }

    private List<Problem> problems(QpType type, QpState from, QpState to, AttrMask mask) {
        DeviceInfo target = device == null ? anyDevice() : device;
        QpAttr attr = QpAttr.EMPTY
                .withState(to)
                .withCurState(given.state("cur_qp_state").orElse(from));
        for (QpField field : QpField.values()) {
            if (mask.has(field.selectedBy())) {
                boolean isPort = field == QpField.PORT_NUM || field == QpField.ALT_PORT_NUM;
                long value = value(
                        field.cName(), isPort ? target.port().number() : field == QpField.QP_ACCESS_FLAGS ? 0 : 1);
                attr = attr.with(field, value & field.largest());
                if (attr.get(field) != value) {
                    overflows.put(field, value);
                }
            }
        }
        attr = mask.has(Attr.AV) ? attr.withAhAttr(address("ah_attr.", target.port())) : attr;
        attr = mask.has(Attr.ALT_PATH) ? attr.withAltAhAttr(address("alt_ah_attr.", target.port())) : attr;
        noteLimits(mask);
        return new ValueChecks(new Advice(rules), target, device != null)
                .modify(reasons(target, type, from, attr, mask), from, 0, attr, mask, overflows);
    }

    /** Asks the model about a QP that has nothing but its type and its state. */
    private List<RefusalReason> reasons(DeviceInfo target, QpType type, QpState from, QpAttr attr, AttrMask mask) {
        Qp qp = new Qp(1, 2, new QpCap(1, 1, 1, 1, 0));
        QpInitAttr init = new QpInitAttr(type, new Cq(1, 1), new Cq(1, 1), null, qp.cap(), false, 1);
        return Model.withUnseenPeers(new RuleIndex(rules), target, Labels.NONE)
                .judge(new Observation.QpCreated(new Pd(1), init, new Observation.Made<>(qp, null)))
                .next()
                .judge(new Observation.StateFound(qp, from))
                .next()
                .reasons(new Observation.QpModified(qp, attr, mask, null));
    }

    private void noteLimits(AttrMask mask) {
        AttrMask bounded = AttrMask.of(
                Attr.AV,
                Attr.PORT,
                Attr.PKEY_INDEX,
                Attr.PATH_MTU,
                Attr.ACCESS_FLAGS,
                Attr.MAX_QP_RD_ATOMIC,
                Attr.MAX_DEST_RD_ATOMIC);
        if (device == null && (mask.bits() & bounded.bits()) != 0) {
            unknown.add("the device's limits and GID table, for which give --device");
        }
        if (link == null && mask.has(Attr.AV)) {
            unknown.add("the GRH, which RoCE needs (is_global = 1) and InfiniBand does not, for which give --link");
        }
    }

    private long value(String member, long passing) {
        Long value = given.value(member);
        if (given.opaque().contains(member)) {
            unknown.add(member + ", which is no constant");
        }
        return value == null ? passing : value;
    }

    private AhAttr address(String prefix, Port port) {
        int index = (int) value(prefix + "sgid_index", Math.max(0, port.gidIndex())) & BYTE;
        // Code fills a GID with memcpy as often as not, so one that is not assigned is not taken for zero.
        Gid dgid = given.dgid(prefix)
                .orElseGet(() -> Optional.ofNullable(port.gids().get(index))
                        .map(Port.GidEntry::gid)
                        .orElse(Gid.ofIpv4(1)));
        return new AhAttr(
                (int) value(prefix + "port_num", port.number()) & BYTE,
                link == null ? 1 : (int) value(prefix + "dlid", 1),
                0,
                value(prefix + "is_global", 1) == 0 ? null : new AhAttr.Grh(dgid, index, 1, 0, 0));
    }

    /** One whose limits are the widest that the members can express. */
    private DeviceInfo anyDevice() {
        Map<Limit, Integer> limits = new EnumMap<>(Limit.class);
        for (Limit limit : Limit.values()) {
            limits.put(
                    limit,
                    switch (limit) {
                        case MAX_MTU, ACTIVE_MTU -> Mtu.MTU_4096.code();
                        case PKEY_TBL_LEN -> 1 << Short.SIZE;
                        default -> BYTE;
                    });
        }
        return new DeviceInfo(
                "",
                "",
                EnumSet.allOf(QpType.class),
                EnumSet.allOf(Feature.class),
                limits,
                ValueChecks.port(1, link == null ? Port.LinkLayer.INFINIBAND : link, 1, Map.of()));
    }
}
