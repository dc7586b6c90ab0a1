package io.qpkit.internal.kit.bugs;

import static io.qpkit.internal.kit.run.Symptom.ANOTHER;
import static io.qpkit.internal.kit.run.Symptom.MEMORY;
import static io.qpkit.internal.kit.run.Symptom.NOTHING;
import static io.qpkit.internal.kit.run.Symptom.NO_COMPLETION;

import io.qpkit.internal.kit.run.Symptom;

/** A symptom in words, as the start of a bug's title. */
record Title(String call, String got, String expected) {
    static String of(Symptom symptom) {
        return symptom.isKernelReport()
                ? "Kernel report"
                : new Title(symptom.call(), symptom.got().replaceFirst(",$", ""), symptom.expected()).words();
    }

    private String words() {
        String verb = call.equals("destroy") ? "A destroy" : call.startsWith("rdma_") ? call : "ibv_" + call;
        if (expected.isEmpty()) {
            return call.equals(MEMORY) ? "Wrong bytes in memory" : verb + " departs from its rule (" + got + ")";
        }
        if (call.equals("wire")) {
            return "Wrong packets";
        }
        if (expected.equals("an answer")) {
            return verb + returnWords();
        }
        if (expected.startsWith(NO_COMPLETION)) {
            return "Unexpected " + (got.matches("[A-Z_]+") ? got + " " : "") + "completion";
        }
        if (expected.startsWith("no ")) {
            return "Unexpected " + expected.substring("no ".length());
        }
        if (expected.startsWith("to run")) {
            return "A request does not run";
        }
        if (expected.startsWith(Symptom.IN_CHAIN)) {
            return verb + " refuses the wrong request of a chain";
        }
        return switch (call) {
            case "poll_cq" -> completionWords();
            case "rdma_get_cm_event" -> cmEventWords();
            case "get_events" -> "No " + expected.replaceFirst("^a ", "") + " event";
            case "query_qp", "query_srq" ->
                got.isEmpty()
                        ? verb + " gives a wrong " + expected.replaceFirst(" .*", "")
                        : "The QP is in " + got + " instead of " + expected.replaceFirst("^state ", "");
            default -> verb + returnWords();
        };
    }

    private String cmEventWords() {
        if (got.equals(NOTHING)) {
            return "No " + expected + " event";
        }
        if (!expected.startsWith(got + " with ")) {
            return got + " instead of " + expected;
        }
        return got
                + (expected.endsWith("sent")
                        ? " with wrong private data"
                        : " with a wrong " + expected.substring((got + " with ").length()));
    }

    private String returnWords() {
        if (got.matches("E[A-Z0-9]+")) {
            return " returns " + got + " instead of " + expected;
        }
        if (!got.matches("ok|[a-z]+_[a-z]+")) {
            return " does not return";
        }
        return expected.matches("E[A-Z0-9]+\\b.*")
                ? " succeeds instead of returning " + expected
                : " does not give " + expected.replaceFirst(" of at least N", " as asked");
    }

    private String completionWords() {
        if (got.equals(NOTHING) || got.equals(ANOTHER)) {
            return (got.equals(NOTHING) ? "No completion" : "Another completion")
                    + (expected.matches("[A-Z].*") ? " where " + expected + " is due" : " than is due");
        }
        int with = expected.indexOf("with ");
        if (with < 0) {
            return "Completion with " + got + " instead of " + expected;
        }
        String field = expected.substring(with + "with ".length()).replaceFirst(" .*", "");
        return "Completion with "
                + (field.matches("[a-z_]+") && !field.equals("neither")
                        ? "a wrong " + field
                        : "wrong flags or imm_data");
    }
}
