package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.region;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.up;
import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Every combination of opcode, shape and flags, shuffled into lists. It is for the faults that need two or three odd things
 * at once, in one request or in neighbours. The shuffles are fixed by their seeds, so an id always means the same calls.
 */
final class MixedListCases {
    private static final int LIST = 5;
    private static final int LISTS_IN_A_CASE = 8;
    private static final int ENTRIES = 3;
    private static final int REGIONS = 3;
    private static final int LENGTH = 36;

    private final QpType type;
    private final Random random;

    private MixedListCases(QpType type, long seed) {
        this.type = type;
        this.random = new Random(seed);
    }

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC, QpType.UD)) {
            for (int seed = 1; seed <= 4; seed++) {
                MixedListCases cases = new MixedListCases(type, seed);
                List<Step> requests = cases.combinations();
                Collections.shuffle(requests, cases.random);
                List<List<List<Step>>> parts = ListCases.inLists(ListCases.inLists(requests, LIST), LISTS_IN_A_CASE);
                for (int part = 0; part < parts.size(); part++) {
                    catalogue.add(
                            Catalogue.id("list", type, "mixed", seed + "-" + part),
                            "Lists that mix opcodes, shapes, flags, regions and destinations",
                            cases.run(parts.get(part)));
                }
            }
        }
    }

    private List<Step> combinations() {
        List<Step> shapes = new ArrayList<>();
        for (WrOpcode opcode : DataCases.opcodes(type)) {
            Step request = send(A, opcode).sized(Keys.LENGTH, LENGTH);
            shapes.addAll(List.of(request, request.sized(Keys.LENGTH, 0), request.sized(Keys.SGES, ENTRIES)));
            if (opcode != WrOpcode.RDMA_READ) {
                shapes.add(request.with(Keys.INLINE, true).sized(Keys.SGES, 2));
            }
        }
        if (type == QpType.RC) {
            FailingRequest.ATOMICS.forEach(opcode -> shapes.add(send(A, opcode)));
        }
        List<Step> all = new ArrayList<>(shapes);
        all.addAll(Seq.map(all, Steps::unsignaled));
        all.addAll(Seq.map(all, request -> request.with(Keys.SOLICITED, true)));
        return all;
    }

    /** Each list finds the CQ armed for solicited completions. */
    private ScenarioBuilder run(List<List<Step>> lists) {
        ScenarioBuilder builder = ScenarioBuilder.of(
                        qp(A, type).with(Keys.MAX_SEND_SGE, ENTRIES).with(Keys.MAX_INLINE_DATA, LENGTH),
                        qp(B, type).with(Keys.MAX_RECV_SGE, ENTRIES))
                .connect()
                .when(
                        type.isDatagram(),
                        qp("c", type).with(Keys.PEER, A).with(Keys.PD, "b.pd").with(Keys.MAX_RECV_SGE, ENTRIES),
                        up("c"))
                .repeat(type.isDatagram() ? 0 : REGIONS, (each, number) -> each.then(region("far" + number, B)));
        for (List<Step> list : lists) {
            List<Step> sends = new ArrayList<>();
            builder.then(Step.of(Verb.NOTIFY, "b.recv").with(Keys.SOLICITED_ONLY, true));
            for (Step request : list) {
                Step aimed = aimed(request, sends.size());
                builder.when(ListCases.takesAReceive(aimed), receive(aimed.get(Keys.DEST, B)));
                sends.add(aimed);
            }
            builder.then(chain(sends))
                    .poll("a.send", "b.recv")
                    .when(type.isDatagram(), Step.of(Verb.POLL, "c.recv"))
                    .settle()
                    .events();
        }
        return builder;
    }

    /** Each place in a list has its own remote bytes. */
    private Step aimed(Step request, int place) {
        if (type.isDatagram()) {
            return request.with(Keys.DEST, random.nextBoolean() ? B : "c");
        }
        WrOpcode opcode = request.get(Keys.OPCODE, WrOpcode.SEND);
        return opcode == WrOpcode.SEND || opcode == WrOpcode.SEND_WITH_IMM
                ? request
                : request.with(Keys.REMOTE_MR, "far" + random.nextInt(REGIONS)).with(Keys.REMOTE_OFFSET, 64 * place);
    }

    /** A message ends with the first entry, or fills all, or ends inside one. */
    private Step receive(String qp) {
        int needed = LENGTH + (type.isDatagram() ? GRH_BYTES : 0);
        int entries = 1 + random.nextInt(ENTRIES);
        int length = List.of(needed * entries, needed, needed + 9).get(random.nextInt(3));
        return recv(qp).sized(Keys.SGES, entries).sized(Keys.LENGTH, length);
    }
}
