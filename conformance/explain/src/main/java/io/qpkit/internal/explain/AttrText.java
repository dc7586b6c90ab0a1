package io.qpkit.internal.explain;

import io.qpkit.internal.rules.Names;
import io.qpkit.rules.InputException;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads members of {@code ibv_qp_attr}, as {@code name=value} or as pasted code. */
public final class AttrText {
    public static final int LONGEST = 1 << 16;

    private static final Pattern MEMBER_ONLY = Pattern.compile("[\\w.:>-]+");
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?<![\\w.>-])([\\w.>-]++)\\s*+(\\|?)=(?!=)\\s*+(\\{|(?:[^;,{}\\n\\r|]|\\|\\s*+|[\\n\\r]\\s*+(?=\\|))*+)|\\}");
    /** An address that is copied or handed on whole. */
    private static final Pattern WHOLE_ADDRESS = Pattern.compile("\\b((?:alt_)?ah_attr)\\s*+(?:=\\s*+(?!\\{)|[,)])");

    private static final Pattern ZEROED = Pattern.compile("memset|bzero|=\\s*\\{");
    private static final Pattern CALL = Pattern.compile("\\bibv?_modify_qp\\s*\\([^,;]*+,[^,;]*+,([^;)]*+)");
    private static final List<String> ADDRESS = List.of(
            "is_global",
            "port_num",
            "dlid",
            "sl",
            "src_path_bits",
            "static_rate",
            "dgid",
            "sgid_index",
            "hop_limit",
            "traffic_class",
            "flow_label");
    private static final Names<String> MEMBERS = Names.of(
            "member of ibv_qp_attr",
            Names.byName(
                    Stream.of(
                                    Stream.of("qp_state", "cur_qp_state"),
                                    Arrays.stream(QpField.values()).map(QpField::cName),
                                    ADDRESS.stream())
                            .flatMap(names -> names)
                            .toList(),
                    name -> name));

    private final List<Attr> asked = new ArrayList<>();
    /** By member; those of an address have {@code ah_attr.} or {@code alt_ah_attr.} in front. */
    private final Map<String, Long> values = new LinkedHashMap<>();

    private final Set<String> opaque = new LinkedHashSet<>();
    private final Map<String, Gid> dgids = new HashMap<>();
    private boolean code;
    private boolean zeroed;
    private @Nullable String mask;

    public AttrText(List<String> texts) {
        texts.forEach(this::read);
    }

    /** The attributes that were named without a value. */
    public List<Attr> asked() {
        return asked;
    }

    public boolean hasValues() {
        return !values.isEmpty() || !opaque.isEmpty();
    }

    /** The mask of a pasted {@code ibv_modify_qp}, or of a variable that it was built in. */
    public Optional<AttrMask> mask() {
        return Optional.ofNullable(mask).map(MaskText::parse);
    }

    public Optional<QpState> state() {
        return state("qp_state");
    }

    /** The bits that select the members which were named. */
    public AttrMask selected() {
        return AttrMask.of(Stream.concat(
                        asked.stream(),
                        Stream.concat(values.keySet().stream(), opaque.stream()).map(AttrText::selector))
                .toList());
    }

    /** The members whose values are variables or expressions. */
    Set<String> opaque() {
        return opaque;
    }

    /** Null if it is not known. Code that clears the structure leaves 0 in what it does not set. */
    @Nullable
    Long value(String member) {
        boolean cleared =
                zeroed || (code && member.endsWith(".is_global") && selected().has(selector(member)));
        return values.containsKey(member) || opaque.contains(member) || !cleared ? values.get(member) : Long.valueOf(0);
    }

    boolean names(String member) {
        return values.containsKey(member) || opaque.contains(member);
    }

    Optional<Gid> dgid(String address) {
        return Optional.ofNullable(dgids.get(address + "dgid"));
    }

    Optional<QpState> state(String member) {
        return Optional.ofNullable(values.get(member)).map(number -> Spelling.state(number.toString()));
    }

    private static Attr selector(String member) {
        return switch (member) {
            case "qp_state" -> Attr.STATE;
            case "cur_qp_state" -> Attr.CUR_STATE;
            default ->
                member.startsWith("ah_attr")
                        ? Attr.AV
                        : member.startsWith("alt_ah_attr")
                                ? Attr.ALT_PATH
                                : Names.FIELDS.get(member).selectedBy();
        };
    }

    private void read(String text) {
        if (text.length() > LONGEST) {
            throw new InputException("--attr is longer than " + LONGEST + " characters");
        }
        if (MEMBER_ONLY.matcher(text.strip()).matches()) {
            asked.add(attribute(text.strip()));
            return;
        }
        String plain = MaskText.COMMENT.matcher(text).replaceAll(" ");
        boolean pasted =
                plain.contains(";") || plain.contains("{") || plain.strip().contains("\n");
        code |= pasted;
        zeroed |= ZEROED.matcher(plain).find();
        List<String> calls =
                CALL.matcher(plain).results().map(call -> call.group(1)).toList();
        if (calls.size() > 1) {
            throw new InputException("--attr has " + calls.size() + " calls of ibv_modify_qp; paste one at a time");
        }
        if (!pasted
                && !ASSIGNMENT.matcher(plain).replaceAll("").replace(",", "").isBlank()) {
            throw new InputException("--attr '" + text + "' is not NAME=VALUE; join flags with |");
        }
        WHOLE_ADDRESS
                .matcher(plain)
                .results()
                .forEach(address -> Stream.of(".is_global", ".port_num", ".dlid", ".sgid_index")
                        .forEach(member -> opaque.add(address.group(1) + member)));
        if (!assignments(plain, pasted)) {
            throw new InputException(
                    "--attr sets no member of ibv_qp_attr; give NAME, NAME=VALUE or lines such as attr.timeout = 14;");
        }
        calls.stream().filter(AttrText::isMask).forEach(call -> mask = call);
    }

    private static boolean isMask(String text) {
        return text.contains("_QP_") || ValueText.isNumber(text.strip());
    }

    private static Attr attribute(String word) {
        String name = Spelling.bare(word.replace("->", "."));
        return Names.ATTRS
                .find(name)
                .or(() -> name.matches("(alt_)?ah_attr") ? Optional.of(selector(name)) : Optional.empty())
                .or(() -> member(word, false).map(AttrText::selector))
                .orElseGet(() -> Names.ATTRS.get(name));
    }

    /** Follows the braces of an initializer, so that a member knows which address it is in. */
    private boolean assignments(String text, boolean pasted) {
        Deque<String> nesting = new ArrayDeque<>();
        boolean any = false;
        for (Matcher match = ASSIGNMENT.matcher(text); match.find(); ) {
            if (match.group(1) == null) {
                nesting.pollLast();
            } else if (match.group(3).equals("{")) {
                nesting.add(match.group(1));
            } else {
                String value = match.group(3).strip();
                Optional<String> member = member(String.join(".", nesting) + "." + match.group(1), !pasted);
                any |= member.isPresent();
                if (member.isPresent()) {
                    set(member.get(), value, !match.group(2).isEmpty(), pasted);
                } else if (value.contains("_QP_") && !value.contains("modify_qp")) {
                    mask = match.group(2).isEmpty() || mask == null ? value : mask + "|" + value;
                } else {
                    // Such as "ret = ibv_modify_qp(...)", whose commas are not those of an initializer.
                    match.region(match.start(3), text.length());
                }
            }
        }
        return any;
    }

    private static Optional<String> member(String path, boolean required) {
        String dotted = path.toLowerCase(Locale.ROOT).replace("->", ".");
        String last = dotted.contains(".dgid.") ? "dgid" : dotted.substring(dotted.lastIndexOf('.') + 1);
        Optional<String> name =
                MEMBERS.find(last).or(() -> Names.ATTRS.find(last).flatMap(AttrText::onlyMember));
        if (name.isEmpty() && required) {
            throw new InputException(MEMBERS.unknown(last));
        }
        String address = dotted.contains("alt_ah_attr") ? "alt_ah_attr." : "ah_attr.";
        return name.map(found -> ADDRESS.contains(found) && (!found.equals("port_num") || dotted.contains("ah_attr"))
                ? address + found
                : found);
    }

    private static Optional<String> onlyMember(Attr attr) {
        List<QpField> fields = Arrays.stream(QpField.values())
                .filter(field -> field.selectedBy() == attr)
                .toList();
        return attr == Attr.STATE
                ? Optional.of("qp_state")
                : fields.size() == 1 ? Optional.of(fields.get(0).cName()) : Optional.empty();
    }

    private void set(String member, String text, boolean adds, boolean pasted) {
        Long earlier = values.remove(member);
        if (earlier != null && member.equals("qp_state")) {
            throw new InputException("--attr sets qp_state twice; paste one modify at a time");
        }
        opaque.remove(member);
        try {
            if (member.endsWith("dgid")) {
                dgids.put(member, ValueText.gid(text));
                values.put(member, 0L);
            } else {
                values.put(member, ValueText.number(member, text, pasted) | (adds && earlier != null ? earlier : 0));
            }
        } catch (InputException e) {
            if (!pasted) {
                throw e;
            }
            opaque.add(member);
        }
    }
}
