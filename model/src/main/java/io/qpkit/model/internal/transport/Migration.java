package io.qpkit.model.internal.transport;

import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.rule.Outcome;
import io.qpkit.internal.model.rule.RuleId;
import io.qpkit.model.internal.state.DeviceState;
import io.qpkit.model.internal.state.ExpectedEvent;
import io.qpkit.model.internal.state.QueuePair;
import io.qpkit.rules.Operation;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import java.util.List;

/** What any packet from its peer does to a QP, whatever the packet asks: COMM_EST and path migration. */
public final class Migration {
    private Migration() {}

    /** Makes the alternate path the primary one. */
    public static DeviceState migrate(DeviceState world, int index, RuleId law) {
        QueuePair qp = world.qp(index);
        QpAttr attrs = qp.control().attrs();
        QpAttr swapped = attrs.altAhAttr()
                .map(path -> attrs.withAhAttr(path)
                        .with(QpField.PKEY_INDEX, attrs.get(QpField.ALT_PKEY_INDEX))
                        .with(QpField.PORT_NUM, attrs.get(QpField.ALT_PORT_NUM)))
                .orElse(attrs);
        ExpectedEvent event = ExpectedEvent.of(qp.handle(), EventType.PATH_MIG, law);
        return world.with(
                        qp.with(qp.control().withAttrs(swapped)).with(qp.link().withMig(MigState.MIGRATED)))
                .raising(event);
    }

    /** The QP moves to its alternate path and sends again, which its peer may hear; or it neglects to. */
    static List<DeviceState> failOver(Context context, DeviceState world, int index) {
        DeviceState moved = migrate(world, index, RuleId.MIGRATION_FAIL_OVER);
        List<DeviceState> heard = moved.numbered(moved.qp(index).attr(QpField.DEST_QP_NUM))
                .filter(peer -> context.allows(peer, Operation.PROCESS_RECV))
                .map(peer -> onPacket(context, moved, peer.index(), MigState.MIGRATED))
                .orElse(List.of());
        return Seq.concat(
                world.taking(context.laws().note(RuleId.MIGRATION_FAIL_OVER, Outcome.MISSING)),
                Seq.append(heard, moved));
    }

    static List<DeviceState> onRequest(Context context, DeviceState world, int index, MigState senderMig) {
        QueuePair qp = world.qp(index);
        DeviceState heard =
                qp.state() == QpState.RTR ? world.with(qp.with(qp.link().asHeard())) : world;
        if (!qp.link().heard() && qp.state() == QpState.RTR) {
            ExpectedEvent event = ExpectedEvent.of(qp.handle(), EventType.COMM_EST, RuleId.EVENT_COMM_EST);
            heard = heard.raising(qp.type().isDatagram() ? event.asOptional() : event);
        }
        return onPacket(context, heard, index, senderMig);
    }

    static List<DeviceState> onPacket(Context context, DeviceState world, int index, MigState senderMig) {
        MigState own = world.qp(index).link().mig();
        if (own == MigState.ARMED && senderMig == MigState.MIGRATED) {
            return List.of(migrate(world, index, RuleId.MIGRATION_FOLLOWS));
        }
        if (own == MigState.REARM && senderMig != MigState.MIGRATED) {
            return Seq.concat(
                    world.changeLink(index, link -> link.withMig(MigState.ARMED))
                            .taking(context.laws().note(RuleId.MIGRATION_ARMS, Outcome.ARMED)),
                    world.taking(context.laws().note(RuleId.MIGRATION_ARMS, Outcome.IGNORED)));
        }
        return List.of(world);
    }
}
