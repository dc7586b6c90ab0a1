package io.qpkit.internal.kit.export;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.Mustache;
import io.qpkit.internal.kit.result.Finding;
import io.qpkit.internal.kit.run.Evidence;
import io.qpkit.internal.kit.run.FillPattern;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A C program that makes a failed case's calls, and exits with 1 for as long as the device answers as it did. */
public final class Reproducer {
    private static final Mustache TEMPLATE =
            new DefaultMustacheFactory("io/qpkit/internal/kit/export").compile("reproducer.c.mustache");
    private static final Set<QpType> USER_TYPES = Set.of(QpType.RC, QpType.UC, QpType.UD);

    private final Symbols symbols;
    private final Calls calls;
    private final List<String> body = new ArrayList<>();
    private long wordsDrawn;

    private Reproducer(Evidence evidence) {
        this.symbols = new Symbols(evidence.labels());
        this.calls = new Calls(evidence.device(), symbols);
    }

    /** Why no program in user space can do what the case did, if none can. */
    public static Optional<String> obstacle(Evidence evidence) {
        for (Observation seen : evidence.observations()) {
            if (seen instanceof Observation.QpCreated created
                    && !USER_TYPES.contains(created.attr().type())) {
                return Optional.of("it needs a " + created.attr().type() + " QP");
            }
            if (seen instanceof Observation.QpCreated created
                    && (created.attr().sendCq() == null || created.attr().recvCq() == null)) {
                return Optional.of("libibverbs takes no QP without a CQ");
            }
            if (seen instanceof Observation.MrRegistered registered && registered.fast()) {
                return Optional.of("it needs a fast region, which only the kernel has");
            }
            if (seen instanceof Observation.SendsPosted posted
                    && posted.chain().stream()
                            .anyMatch(wr -> Set.of(WrOpcode.SEND_WITH_INV, WrOpcode.LOCAL_INV, WrOpcode.REG_MR)
                                    .contains(wr.opcode()))) {
                return Optional.of("it invalidates a key, as only the kernel does");
            }
            if (seen instanceof Observation.Raced) {
                return Optional.of("its calls race");
            }
        }
        return evidence.device().port().gids().keySet().stream().anyMatch(index -> index > 0xff)
                ? Optional.of("it runs on two devices")
                : Optional.empty();
    }

    /** The program, for evidence that has no {@link #obstacle}. */
    public static String of(Evidence evidence, Finding finding) {
        return of(evidence, finding.rule().id(), finding.expected());
    }

    /** {@code name} is the id of the rule that the last observation breaks, or another name for what it shows. */
    public static String of(Evidence evidence, String name, String expected) {
        Reproducer program = new Reproducer(evidence);
        List<Observation> observations = evidence.observations();
        Observation last = observations.get(observations.size() - 1);
        FailureCheck check = new FailureCheck(program.symbols, program.calls, name, evidence.part());
        for (Observation seen : observations.subList(0, observations.size() - 1)) {
            program.repeat(seen);
            program.body.addAll(check.precondition(seen));
        }
        program.body.add("");
        program.body.add("/* Expected: " + comment(expected) + " */");
        program.body.addAll(program.calls.of(last));
        program.body.addAll(check.of(last));
        return program.text(evidence, name);
    }

    /** A program that only makes the calls, and exits with 0 if each that was accepted is accepted again. */
    public static String ofCalls(Evidence evidence) {
        Reproducer program = new Reproducer(evidence);
        evidence.observations().forEach(program::repeat);
        program.body.add("return 0;");
        return program.text(evidence, "");
    }

    private String text(Evidence evidence, String name) {
        Port port = evidence.device().port();
        StringWriter text = new StringWriter();
        TEMPLATE.execute(
                text,
                Map.of(
                        "rule",
                        name,
                        "port",
                        port.number(),
                        "gidIndex",
                        port.gidIndex(),
                        "multiplier",
                        Symbols.hex(FillPattern.MULTIPLIER),
                        "declarations",
                        symbols.declarations(),
                        "body",
                        Seq.map(body, line -> line.isEmpty() ? "" : "\t" + line)));
        return text.toString();
    }

    /** A comment to put before the program. */
    public static String heading(List<String> remarks) {
        return remarks.stream()
                .map(line -> (" * " + comment(line)).stripTrailing())
                .collect(Collectors.joining("\n", "/*\n", "\n */\n\n"));
    }

    private void repeat(Observation seen) {
        List<String> call = calls.of(seen);
        if (!call.isEmpty()) {
            body.addAll(call);
            body.add(Optional.ofNullable(seen.refusal())
                    .map(errno -> "/* Refused with " + errno + ". */")
                    .orElse("need(!err, __LINE__);"));
        } else if (seen instanceof Observation.MemoryWritten written) {
            write(written.bytes());
        } else if (seen instanceof Observation.Polled polled
                && !polled.completions().isEmpty()) {
            body.add("take(" + symbols.of(polled.cq()) + ", "
                    + polled.completions().size() + ", 0); /* "
                    + polled.completions().stream()
                            .map(wc -> Long.toUnsignedString(wc.wrId()) + " " + wc.status())
                            .collect(Collectors.joining(", "))
                    + " */");
        } else if (seen instanceof Observation.QpQueried queried) {
            body.add("WAIT_FOR(query_qp(" + symbols.of(queried.qp()) + ") && " + FailureCheck.state(queried.attr())
                    + ");");
        } else if (seen instanceof Observation.EventsPolled polled) {
            polled.events().forEach(event -> body.add("take_event(IBV_EVENT_" + event.type() + ");"));
            polled.notified().forEach(cq -> body.add("take_notification();"));
        } else if (seen instanceof Observation.Settled) {
            body.add("usleep(50000);");
        } else if (seen instanceof Observation.Paused paused) {
            body.add("usleep(" + TimeUnit.NANOSECONDS.toMicros(paused.ns()) + ");");
        }
    }

    private void write(Observation.Bytes bytes) {
        byte[] content = bytes.content();
        if (Arrays.equals(content, FillPattern.bytes(wordsDrawn, content.length))) {
            body.add("fill(" + symbols.pointer(bytes.addr()) + ", " + content.length + ");");
            wordsDrawn += FillPattern.words(content.length);
        } else {
            body.add("memcpy(" + symbols.pointer(bytes.addr()) + ", &(uint64_t){"
                    + Symbols.hex(ByteBuffer.wrap(content)
                            .order(ByteOrder.nativeOrder())
                            .getLong()) + "}, 8);");
        }
    }

    /** Nothing in it can end the comment, open another, or join two lines. */
    private static String comment(String text) {
        return text.replaceAll("[^ -~]|\\\\", "?")
                .replace("*/", "* /")
                .replace("/*", "/ *")
                .replaceAll("\\?(?=\\?)", "? ");
    }
}
