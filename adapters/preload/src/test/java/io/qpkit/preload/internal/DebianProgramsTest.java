package io.qpkit.preload.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.qpkit.internal.preload.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs from ibverbs-utils, perftest and python3-pyverbs, as Debian ships them. */
class DebianProgramsTest {
    private static final Path PYVERBS_TESTS = Path.of("/usr/share/doc/rdma-core/tests");

    /** They rely on one of the two outcomes of the rule reset.unpolled-completions, and the engine has the other. */
    private static final List<String> NEED_A_RESET_TO_CLEAN_THE_CQ = List.of("test_mr_rereg_addr", "test_mr_rereg_pd");

    @BeforeAll
    static void needsTheLibrary() {
        Child.assumeLibrary();
    }

    @Test
    void ibvDevicesListsEachDevice() throws Exception {
        assertThat(Child.outputOf(new Settings(2, null, false), "ibv_devices"))
                .contains("soft0", "soft1")
                .doesNotContain("soft2");
    }

    @Test
    void ibvDevinfoShowsAnActivePortWithALoopbackGid() throws Exception {
        assertThat(Child.outputOf(Settings.DEFAULT, "ibv_devinfo", "-v"))
                .contains("soft0", "PORT_ACTIVE", "Ethernet")
                .containsPattern("max_qp_wr:\\s+16384")
                .containsPattern("::ffff:127\\.[0-9.]+, RoCE v2");
    }

    @Test
    void anImitatedDriverShowsOnlyTheCapabilitiesThatItHas() throws Exception {
        assertThat(Child.outputOf(Settings.DEFAULT, "ibv_devinfo", "-v")).contains("AUTO_PATH_MIG", "SRQ_RESIZE");
        assertThat(Child.outputOf(Settings.DEFAULT.withDriver("mlx5"), "ibv_devinfo", "-v"))
                .contains("PORT_ACTIVE")
                .doesNotContain("AUTO_PATH_MIG", "SRQ_RESIZE");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ibv_rc_pingpong",
                "ibv_rc_pingpong --events",
                "ibv_rc_pingpong --new_send",
                "ibv_uc_pingpong",
                "ibv_ud_pingpong",
                "ibv_srq_pingpong"
            })
    void aPingpongChecksItsDataBetweenTwoProcesses(String command) throws Exception {
        assertThat(serveAndCall(Settings.DEFAULT, command + " --gid-idx 0 --chk --iters 100"))
                .allSatisfy(
                        output -> assertThat(output).contains("100 iters in").doesNotContain("invalid data"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ib_send_bw", "ib_send_lat", "ib_write_bw", "ib_read_bw", "ib_atomic_bw"})
    void perftestReportsEveryIteration(String command) throws Exception {
        assertThat(serveAndCall(Settings.DEFAULT, command + " --CPU-freq --iters 100")
                        .get(1))
                .containsPattern("(?m)^ \\d+ +100 +[0-9.]+");
    }

    @Test
    void tsharkFindsEachMessageInTheCapture(@TempDir Path folder) throws Exception {
        Path pcap = folder.resolve("the client's.pcap");
        serveAndCall(new Settings(1, pcap, false), "ibv_ud_pingpong --gid-idx 0 --iters 7");
        String sends = "infiniband.bth.opcode == 100";
        assertThat(Child.outputOf(Settings.DEFAULT, "tshark", "-r", pcap.toString(), "-Y", sends)
                        .lines())
                .filteredOn(line -> line.contains("UD Send Only"))
                .hasSize(2 * 7);
    }

    @Test
    void rdmaCoresOwnTestsPass(@TempDir Path folder) throws Exception {
        assumeTrue(
                Files.isDirectory(PYVERBS_TESTS), "python3-pyverbs is missing, or was installed without its documents");
        Path tests = Files.createDirectory(folder.resolve("tests"));
        try (DirectoryStream<Path> files = Files.newDirectoryStream(PYVERBS_TESTS, "*.{py,gz}")) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                try (InputStream in = Files.newInputStream(file)) {
                    Files.copy(
                            name.endsWith(".gz") ? new GZIPInputStream(in) : in,
                            tests.resolve(name.replace(".gz", "")));
                }
            }
        }
        String output;
        try (Child child =
                Child.start(Settings.DEFAULT, "/usr/bin/python3", tests + "/run_tests.py", "--dev", "soft0")) {
            output = child.output();
        }
        List<String> failed = Pattern.compile("(?m)^(?:ERROR|FAIL): (\\w+)")
                .matcher(output)
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(failed).as(output).isSubsetOf(NEED_A_RESET_TO_CLEAN_THE_CQ);
        Matcher totals = Pattern.compile("Ran (\\d+) tests.*skipped=(\\d+)\\)", Pattern.DOTALL)
                .matcher(output);
        assertThat(totals.find()).as(output).isTrue();
        // A verb that answered EOPNOTSUPP by mistake would turn passes into skips.
        assertThat(Integer.parseInt(totals.group(1)) - Integer.parseInt(totals.group(2)))
                .isGreaterThanOrEqualTo(87);
    }

    /** The server's output, then the client's. */
    private static List<String> serveAndCall(Settings clientSettings, String command) throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String onPort = command + " --port " + port;
        try (Child server = Child.start(Settings.DEFAULT, onPort.split(" "))) {
            for (int tries = 0; tries < 3000 && server.isAlive() && !isListening(port); tries++) {
                Thread.sleep(10);
            }
            String client = Child.outputOf(clientSettings, (onPort + " 127.0.0.1").split(" "));
            return List.of(server.outputOf(0), client);
        }
    }

    /** A trial connection would be taken for the client. */
    private static boolean isListening(int port) throws IOException {
        return Pattern.compile(":%04X 0+:0000 0A".formatted(port))
                .matcher(Files.readString(Path.of("/proc/net/tcp")))
                .find();
    }
}
