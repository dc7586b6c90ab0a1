package io.qpkit.cli.explain;

import io.qpkit.cli.console.ExitStatus;
import io.qpkit.cli.console.Streams;
import io.qpkit.cli.device.Adapters;
import io.qpkit.internal.explain.Answer;
import io.qpkit.internal.explain.AttrText;
import io.qpkit.internal.explain.Question;
import io.qpkit.internal.explain.Spelling;
import io.qpkit.internal.explain.Topics;
import io.qpkit.internal.explain.ValueAnswer;
import io.qpkit.internal.kit.report.FileTrouble;
import io.qpkit.internal.kit.report.Printable;
import io.qpkit.internal.rules.Names;
import io.qpkit.rules.Cell;
import io.qpkit.rules.InputException;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceUnavailableException;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description =
                "Says whether a modify is legal and how to mend it, or what a status, event, errno or rule means.",
        customSynopsis = {
            "qpkit explain --type TYPE --from STATE --to STATE [--mask MASK] [--attr NAME=VALUE]...",
            "   or: qpkit explain --attr NAME | --errno ERRNO | --status STATUS | --event EVENT | TOPIC",
            "   or: qpkit explain --batch FILE"
        },
        footer = {
            "  qpkit explain --type RC --from INIT --to RTR --mask 'IBV_QP_STATE | IBV_QP_AV'",
            "  qpkit explain --type RC --from INIT --to RTR --link roce --attr is_global=0",
            "  qpkit explain --type RC --from INIT --to RTR --errno 110",
            "  qpkit explain --attr timeout",
            "  qpkit explain --status 12 --attr timeout=14 --attr retry_cnt=7",
            "  qpkit explain IBV_EVENT_QP_FATAL",
            "  qpkit explain --batch calls.csv > verdicts.tsv"
        })
public final class ExplainCommand implements Callable<Integer> {
    private final Streams streams;

    @Parameters(
            paramLabel = "TOPIC",
            arity = "0..1",
            description = "A rule's id, or the name of a status, an event, an errno or an attribute.")
    private @Nullable String topic;

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "RC, UC, UD, SMI, GSI, RAW_PACKET, XRC_INI (XRC_SEND), XRC_TGT (XRC_RECV), or its number.")
    private @Nullable String type;

    @Option(
            names = "--from",
            paramLabel = "STATE",
            description = "The QP's state: RESET, INIT, RTR, RTS, SQD, SQE, ERR, or its number.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "STATE", description = "The state that the modify asks for.")
    private @Nullable String to;

    @Option(
            names = "--mask",
            paramLabel = "MASK",
            description = "attr_mask: names, 0x hexadecimal or decimal, joined by | , + or spaces.")
    private @Nullable String mask;

    @Option(
            names = "--attr",
            paramLabel = "NAME[=VALUE]",
            description = "A value to check, pasted lines of 'attr.x = y;', or - for those on standard input."
                    + " A name alone asks where it can be set.")
    private List<String> attrs = new ArrayList<>();

    @Option(
            names = {"--link", "--link-layer"},
            paramLabel = "LAYER",
            description = "Checks values for roce or ib.")
    private @Nullable String link;

    @Option(
            names = "--device",
            paramLabel = "NAME",
            description = "Checks values against a device from 'qpkit devices'.")
    private @Nullable String device;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port of --device. Default: the first that is active.")
    private @Nullable Integer port;

    @Option(
            names = "--errno",
            paramLabel = "ERRNO",
            description = "Lists what gives a modify this error, such as EINVAL or 22.")
    private @Nullable String errno;

    @Option(names = "--status", paramLabel = "STATUS", description = "Explains a completion status, by number or name.")
    private @Nullable String status;

    @Option(names = "--event", paramLabel = "EVENT", description = "Explains an async event, by number or name.")
    private @Nullable String event;

    @Option(names = "--json", description = "Prints the answer as JSON.")
    private boolean json;

    @Option(
            names = "--batch",
            paramLabel = "FILE",
            description = "Answers each row of a table with the columns type, from, to and mask; - is standard input.")
    private @Nullable Path batch;

    public ExplainCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws DeviceUnavailableException, IOException {
        if (batch != null) {
            return answerTable(batch);
        }
        List<Answer> answers = answers();
        if (answers.isEmpty()) {
            throw new InputException("nothing to explain; give --type, --from and --to, or see 'qpkit explain --help'");
        }
        if (json) {
            streams.out().println(AnswerJson.of(answers));
        } else {
            for (int at = 0; at < answers.size(); at++) {
                streams.out().print(at == 0 ? "" : "\n");
                answers.get(at).lines().forEach(line -> streams.out().println(Printable.of(line)));
            }
        }
        return answers.stream().anyMatch(Answer::refused) ? ExitStatus.DOES_NOT_CONFORM : ExitStatus.OK;
    }

    private List<Answer> answers() throws DeviceUnavailableException, IOException {
        RuleBook rules = RuleBook.standard();
        Topics topics = new Topics(rules);
        List<Answer> answers = new ArrayList<>();
        if (topic != null) {
            if (mask != null) {
                throw new InputException("unexpected argument '" + topic + "'; quote a mask that has spaces in it");
            }
            answers.add(topics.lookUp(topic));
        }
        if (status != null) {
            answers.add(topics.status(status));
        }
        if (event != null) {
            answers.add(topics.event(event));
        }
        AttrText given = attrs.isEmpty() ? null : new AttrText(attrTexts());
        DeviceInfo info = deviceInfo();
        Port.LinkLayer layer = linkLayer(info);
        Cell cell = cell(rules, given);
        AttrMask stated = cell == null ? null : statedMask(cell, given);
        Question question = cell == null
                ? null
                : new Question(cell.type(), cell.from(), cell.to(), stated == null ? usualMask(cell) : stated);
        if (given != null && given.hasValues()) {
            ValueAnswer values = new ValueAnswer(rules, given, info, layer);
            answers.add(question == null ? values.answer() : values.answer(topics.explain(question)));
        } else if (question != null && stated != null) {
            answers.add(
                    errno == null || !question.isOk(rules.transitions())
                            ? topics.mask(question)
                            : topics.legalMask(question));
        } else if (cell != null) {
            answers.add(topics.cell(cell));
        }
        if (given != null && cell == null && !given.asked().isEmpty()) {
            answers.add(topics.attributes(
                    given.asked(),
                    type == null ? null : Spelling.type(type),
                    from == null ? QpState.RTS : Spelling.state(from)));
        }
        if (errno != null) {
            answers.add(topics.errno(Spelling.errno(errno), question, layer));
        }
        return answers;
    }

    /** Null if none is asked for. Pasted code may have the new state in it. */
    private @Nullable Cell cell(RuleBook rules, @Nullable AttrText given) {
        QpState pasted = given == null ? null : given.state().orElse(null);
        boolean partial = given != null && (pasted == null || (type == null && from == null));
        if (to == null && mask == null && (partial || (type == null && from == null))) {
            return null;
        }
        QpType qpType = Spelling.type(required("--type", type));
        QpState before = Spelling.state(required("--from", from));
        QpState after = to == null && pasted != null ? pasted : Spelling.state(required("--to", to));
        if (pasted != null && pasted != after) {
            throw new InputException("--to is " + after + " and --attr sets qp_state to " + pasted);
        }
        return rules.transitions().cell(qpType, before, after);
    }

    /** With attributes and no mask, it is the least that the cell needs and what selects those. */
    private @Nullable AttrMask statedMask(Cell cell, @Nullable AttrText given) {
        if (mask != null) {
            return Spelling.mask(mask);
        }
        return given == null
                ? null
                : given.mask().orElseGet(() -> cell.minimal().with(given.selected()));
    }

    /** Few programs load an alternate path, and what can go wrong with one would bury the rest. */
    private static AttrMask usualMask(Cell cell) {
        return cell.maximal().without(Attr.ALT_PATH);
    }

    private static String required(String option, @Nullable String value) {
        if (value == null) {
            throw new InputException(option + " is missing; a modify is named by --type, --from and --to");
        }
        return value;
    }

    private List<String> attrTexts() throws IOException {
        List<String> texts = new ArrayList<>();
        for (String attr : attrs) {
            texts.add(
                    attr.equals("-")
                            ? new String(streams.in().readNBytes(AttrText.LONGEST + 1), StandardCharsets.ISO_8859_1)
                            : attr);
        }
        return texts;
    }

    private @Nullable DeviceInfo deviceInfo() throws DeviceUnavailableException {
        if (device == null) {
            if (port != null) {
                throw new InputException("--port is the port of --device; a modify's own is --attr port_num=" + port);
            }
            return null;
        }
        try (Device open = new Adapters()
                .source(device, port == null ? DeviceOptions.NONE : DeviceOptions.NONE.withPort(port))
                .open()) {
            return open.info();
        }
    }

    private Port.@Nullable LinkLayer linkLayer(@Nullable DeviceInfo info) {
        Port.LinkLayer stated = link == null
                ? null
                : Names.of(
                                "link layer",
                                new TreeMap<>(Map.of(
                                        "roce",
                                        Port.LinkLayer.ETHERNET,
                                        "ethernet",
                                        Port.LinkLayer.ETHERNET,
                                        "ib",
                                        Port.LinkLayer.INFINIBAND,
                                        "infiniband",
                                        Port.LinkLayer.INFINIBAND)))
                        .get(link);
        if (info != null && stated != null && stated != info.port().linkLayer()) {
            throw new InputException("--link is " + link + " and the port of " + device + " is "
                    + info.port().linkLayer());
        }
        return info == null ? stated : info.port().linkLayer();
    }

    private int answerTable(Path table) {
        if (json
                || !attrs.isEmpty()
                || Stream.of(topic, type, from, to, mask, link, device, port, errno, status, event)
                        .anyMatch(Objects::nonNull)) {
            throw new InputException(
                    "--batch takes its questions from the table and answers in TSV; drop the other options");
        }
        boolean standardInput = table.toString().equals("-");
        String name = standardInput ? "standard input" : table.toString();
        try (InputStream in = standardInput ? streams.in() : Files.newInputStream(table)) {
            BatchAnswers.write(QuestionTable.open(name, in), streams.out());
        } catch (IOException e) {
            throw new InputException("cannot read " + name + ": " + FileTrouble.reason(e));
        }
        return ExitStatus.OK;
    }
}
