package io.qpkit.cli.explain;

import io.qpkit.rules.RuleBook;
import io.qpkit.rules.TransitionTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Answers the rows of {@code explain --batch} as they come. */
final class BatchAnswers {
    /** A closed pipe ends the work, but asking flushes the output. */
    private static final int ROWS_BETWEEN_OUTPUT_CHECKS = 1024;

    private BatchAnswers() {}

    static void write(QuestionTable questions, PrintWriter out) throws IOException {
        TransitionTable table = RuleBook.standard().transitions();
        StringBuilder pending = new StringBuilder();
        CSVPrinter answers =
                CSVFormat.TDF.builder().setRecordSeparator('\n').get().print(pending);
        try {
            print(answers, QuestionTable.COLUMNS, "verdict");
            long answered = 0;
            for (QuestionTable.Row row = questions.next(); row != null; row = questions.next()) {
                print(answers, row.cells(), row.question().isOk(table) ? "ok" : "refused");
                if (++answered % ROWS_BETWEEN_OUTPUT_CHECKS == 0) {
                    out.append(pending);
                    pending.setLength(0);
                    if (out.checkError()) {
                        return;
                    }
                }
            }
        } finally {
            out.append(pending);
        }
    }

    private static void print(CSVPrinter answers, List<String> cells, String verdict) throws IOException {
        for (String cell : cells) {
            answers.print(cell);
        }
        answers.print(verdict);
        answers.println();
    }
}
