package io.qpkit.preload.internal;

import io.qpkit.internal.preload.EngineCalls;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.VerbsException;
import java.util.List;

/** Completion queues. */
final class CompletionVerbs {
    private final EngineCalls calls;
    private final Handles handles;

    CompletionVerbs(EngineCalls calls, Handles handles) {
        this.calls = calls;
        this.handles = handles;
    }

    void create(Message message) throws VerbsException {
        long object = message.nextLong();
        Cq cq = handles.add(object, calls.verbs().createCq(message.nextInt()));
        message.put(cq.id()).put(cq.cqe());
    }

    void resize(Message message) throws VerbsException {
        calls.engine.resizeCq(handles.get(message.nextLong(), Cq.class), message.nextInt());
    }

    void poll(Message message) throws VerbsException {
        List<Completion> completions =
                calls.verbs().pollCq(handles.get(message.nextLong(), Cq.class), message.nextInt());
        message.put(completions.size());
        for (int i = 0; i < completions.size(); i++) {
            Completion completion = completions.get(i);
            message.put(completion.wrId())
                    .put(Abi.code(completion.status()))
                    .put(Abi.code(completion.opcode()))
                    .put(completion.byteLen())
                    .put(completion.qpNum())
                    .put(completion.srcQp())
                    .put(Abi.bits(completion.flags()))
                    .put(completion.immData());
        }
    }

    void arm(Message message) throws VerbsException {
        calls.verbs().reqNotifyCq(handles.get(message.nextLong(), Cq.class), message.nextBoolean());
    }

    void expectEvent() {
        calls.engine.handOverToThread();
    }
}
