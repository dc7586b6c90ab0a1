package io.qpkit.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayersTest {
    /** Pairs each object file with those that use its symbols. tsort fails on a loop, and names the files in it. */
    private static final String SORT_BY_USE = """
            cc -c -std=gnu11 -D_GNU_SOURCE "$0"/*.c && nm -gA *.o |
            awk -F '[: ]+' '$2 == "U" { uses[$1 " " $3] } $2 != "U" { home[$NF] = $1 }
                END { for (use in uses) { split(use, u, " "); if (u[2] in home) print home[u[2]], u[1] } }' | tsort
            """;

    @Test
    void noCFilesCallEachOtherInACircle(@TempDir Path folder) throws Exception {
        assumeTrue(Files.exists(Path.of("/usr/include/infiniband/verbs.h")), "the C needs libibverbs-dev");
        Process process = new ProcessBuilder(
                        "sh",
                        "-c",
                        SORT_BY_USE,
                        Path.of("src/main/c").toAbsolutePath().toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String order = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(order).isZero();
        assertThat(order.lines()).containsSubsequence("log.o", "registry.o", "post.o", "context.o", "qp.o");
    }
}
