package io.qpkit.model.internal.transport;

import io.qpkit.model.internal.law.Law;
import io.qpkit.model.internal.law.Way;
import io.qpkit.model.internal.state.DueEvent;
import io.qpkit.model.internal.state.QpModel;
import io.qpkit.model.internal.state.Seq;
import io.qpkit.model.internal.state.World;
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
    public static World migrate(World world, int index, Law law) {
        QpModel qp = world.qp(index);
        QpAttr attrs = qp.control().attrs();
        QpAttr swapped = attrs.altAhAttr()
                .map(path -> attrs.withAhAttr(path)
                        .with(QpField.PKEY_INDEX, attrs.get(QpField.ALT_PKEY_INDEX))
                        .with(QpField.PORT_NUM, attrs.get(QpField.ALT_PORT_NUM)))
                .orElse(attrs);
        DueEvent event = DueEvent.of(qp.handle(), EventType.PATH_MIG, law);
        return world.with(
                        qp.with(qp.control().withAttrs(swapped)).with(qp.link().withMig(MigState.MIGRATED)))
                .raising(event);
    }

    /** The QP moves to its alternate path and sends again, which its peer may hear; or it neglects to. */
    static List<World> failOver(Context context, World world, int index) {
        World moved = migrate(world, index, Law.MIGRATION_FAIL_OVER);
        List<World> heard = moved.numbered(moved.qp(index).attr(QpField.DEST_QP_NUM))
                .filter(peer -> context.allows(peer, Operation.PROCESS_RECV))
                .map(peer -> onPacket(context, moved, peer.index(), MigState.MIGRATED))
                .orElse(List.of());
        return Seq.concat(
                world.taking(context.laws().note(Law.MIGRATION_FAIL_OVER, Way.MISSING)), Seq.append(heard, moved));
    }

    static List<World> onRequest(Context context, World world, int index, MigState senderMig) {
        QpModel qp = world.qp(index);
        World heard = qp.state() == QpState.RTR ? world.with(qp.with(qp.link().asHeard())) : world;
        if (!qp.link().heard() && qp.state() == QpState.RTR) {
            DueEvent event = DueEvent.of(qp.handle(), EventType.COMM_EST, Law.EVENT_COMM_EST);
            heard = heard.raising(qp.type().isDatagram() ? event.asOptional() : event);
        }
        return onPacket(context, heard, index, senderMig);
    }

    static List<World> onPacket(Context context, World world, int index, MigState senderMig) {
        MigState own = world.qp(index).link().mig();
        if (own == MigState.ARMED && senderMig == MigState.MIGRATED) {
            return List.of(migrate(world, index, Law.MIGRATION_FOLLOWS));
        }
        if (own == MigState.REARM && senderMig != MigState.MIGRATED) {
            return Seq.concat(
                    world.changeLink(index, link -> link.withMig(MigState.ARMED))
                            .taking(context.laws().note(Law.MIGRATION_ARMS, Way.ARMED)),
                    world.taking(context.laws().note(Law.MIGRATION_ARMS, Way.IGNORED)));
        }
        return List.of(world);
    }
}
