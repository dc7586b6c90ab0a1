package io.qpkit.internal.kit.trace;

import io.qpkit.internal.explain.Advice;
import io.qpkit.internal.trace.Entry;
import io.qpkit.internal.trace.Line;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.QpState;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Hands each line of one trace to the judge of its kind. */
final class ProcessJudge {
    private final TracedProcess process;
    private final ObjectCalls objects;
    private final ModifyCalls modifies;
    private final PostCalls posts;
    private final Leftovers leftovers;
    private final Completions completions;
    private final DatagramCalls datagrams;

    ProcessJudge(Counsel counsel, Connections connections, Failures failures, Datagrams allDatagrams, String file) {
        process = new TracedProcess(counsel, file);
        objects = new ObjectCalls(process);
        modifies = new ModifyCalls(process, connections);
        posts = new PostCalls(process);
        leftovers = new Leftovers(process);
        completions = new Completions(process, leftovers, failures);
        datagrams = new DatagramCalls(process, allDatagrams);
    }

    void judge(Line line) {
        process.moveTo(line);
        Entry entry = line.entry();
        if (entry instanceof Entry.Posted post) {
            withQp(post.qp(), qp -> posts.onPost(qp, post));
            datagrams.onPost(post);
        } else if (entry instanceof Entry.Completed wc) {
            completions.onCompletion(wc);
            datagrams.onCompletion(wc);
        } else if (entry instanceof Entry.PostRefused refused) {
            withQp(refused.qp(), qp -> posts.onRefusal(qp, refused));
            datagrams.undo(refused.qp(), refused.work().isReceive(), refused.undone());
        } else if (entry instanceof Entry.PostsAborted aborted) {
            withQp(aborted.qp(), qp -> PostCalls.ledger(qp).undo(false, aborted.undone()));
            datagrams.undo(aborted.qp(), false, aborted.undone());
        } else if (entry instanceof Entry.PostedUnseen unseen) {
            withQp(unseen.qp(), qp -> PostCalls.ledger(qp).loseSight());
        } else if (entry instanceof Entry.CqEmptied empty) {
            leftovers.onEmpty(empty.id());
        } else if (entry instanceof Entry.EventRead event) {
            completions.onEvent(event);
        } else if (entry instanceof Entry.QpModified modify) {
            onModify(modify);
        } else if (entry instanceof Entry.QpQueried query) {
            withQp(query.qp(), qp -> modifies.observe(qp, query.state()));
        } else if (entry instanceof Entry.Started started) {
            process.data = started.data();
        } else if (entry instanceof Entry.Exited) {
            datagrams.onExit();
        } else {
            onObject(entry);
        }
    }

    void finish() {
        process.qps.values().forEach(this::settle);
        leftovers.finish();
    }

    private void onObject(Entry entry) {
        if (entry instanceof Entry.DeviceSeen device) {
            objects.onDevice(device);
        } else if (entry instanceof Entry.PortSeen port) {
            Optional.ofNullable(process.devices.get(port.context())).ifPresent(device -> device.update(port));
        } else if (entry instanceof Entry.MrRegistered region) {
            objects.onRegion(region);
        } else if (entry instanceof Entry.CqCreated cq) {
            objects.onCq(cq);
            leftovers.follow(cq.id());
        } else if (entry instanceof Entry.SrqCreated srq) {
            objects.onSrq(srq);
        } else if (entry instanceof Entry.SrqModified modify) {
            objects.onSrqModified(modify);
        } else if (entry instanceof Entry.AhCreated ah) {
            objects.onAh(ah);
        } else if (entry instanceof Entry.QpCreated qp) {
            objects.onQp(qp);
            withQp(qp.id(), datagrams::onQp);
        } else if (entry instanceof Entry.QpAdopted qp) {
            objects.onQpAdopted(qp);
            withQp(qp.id(), datagrams::onQp);
        } else if (entry instanceof Entry.GroupChanged change) {
            objects.onGroup(change);
        } else if (entry instanceof Entry.Called call) {
            objects.onCall(call);
        } else if (entry instanceof Entry.Destroyed destroy) {
            if (destroy.refusal() == null) {
                withQp(destroy.id(), qp -> {
                    leftovers.onDestroy(qp);
                    settle(qp);
                });
                datagrams.onDestroy(destroy.id());
                leftovers.onCqDestroyed(destroy.id());
            }
            objects.onDestroy(destroy);
        }
    }

    private void onModify(Entry.QpModified modify) {
        TracedQp qp = process.qps.get(modify.qp());
        Errno refusal = modify.refusal();
        if (qp == null) {
            if (refusal != null) {
                process.counsel.refused(
                        Advice.MODIFY, refusal, List.of(), true, process.place, () -> "of a QP that is not followed");
            }
            return;
        }
        modifies.judge(qp, modify);
        if (refusal == null) {
            posts.settle(qp);
            QpState to = modify.attr().state().orElse(null);
            if (to == QpState.ERR) {
                completions.onMovedToErr(qp, modify.beganNs());
            } else if (to == QpState.RESET) {
                leftovers.onReset(qp, modify);
                completions.settle(qp);
            }
            modifies.apply(qp, modify);
            datagrams.onModify(modify);
        }
    }

    private void settle(TracedQp qp) {
        posts.settle(qp);
        completions.settle(qp);
    }

    private void withQp(int id, Consumer<TracedQp> action) {
        TracedQp qp = process.qps.get(id);
        if (qp != null) {
            action.accept(qp);
        }
    }
}
