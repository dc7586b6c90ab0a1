package io.qpkit.preload.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.qpkit.internal.preload.Settings;
import io.qpkit.internal.softroce.api.EthernetLink;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs as Debian ships them. Those of the larger packages run only with {@code -Dqpkit.wholeSuite=true}. */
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

    /** The client tries again until the server listens. */
    @Test
    void rpingCrossesAVethPairOverIpv6() throws Exception {
        assumeTrue(Files.exists(Path.of("/usr/bin/rping")), "the program is not installed");
        String script = """
        PATH=$PATH:/usr/sbin
        ip link add name one type veth peer name two && ip link set one up && ip link set two up || exit
        echo ready
        timeout 60 rping -s -a :: -C 3 &
        for try in 1 2 3 4 5 6 7 8 9; do
          sleep 0.3
          QPKIT_EXEC_WIRE=interface:two QPKIT_EXEC_ADDRESS=2001:db8::2 rping -c -a 2001:db8::1 -C 3 -V -v && break
        done
        wait
        """;
        Settings settings =
                new Settings(1, null, false, null, null, EthernetLink.parse("interface:one", "2001:db8::1", 1024));
        try (Child child = Child.start(settings, "unshare", "-rn", "sh", "-c", script)) {
            String output = child.output();
            assumeTrue(output.contains("ready"), "no network namespace: " + output);
            assertThat(output).contains("ping data: rdma-ping-2");
        }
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
    @EnabledIfSystemProperty(named = "qpkit.wholeSuite", matches = "true")
    void perftestReportsEveryIteration(String command) throws Exception {
        assertThat(serveAndCall(Settings.DEFAULT, command + " --CPU-freq --iters 100")
                        .get(1))
                .containsPattern("(?m)^ \\d+ +100 +[0-9.]+");
    }

    /** Not beside a build: on a busy machine its client has been rejected for want of a listener. */
    @Test
    @EnabledIfSystemProperty(named = "qpkit.wholeSuite", matches = "true")
    void perftestConnectsThroughRdmaCm() throws Exception {
        for (int triesLeft = 2; ; triesLeft--) {
            try {
                aClientReachesItsServer("ib_write_bw -R -F -n 20 -p PORT", "127.0.0.1", "(?m)^ 65536 +20 +[0-9.]+");
                return;
            } catch (AssertionError failure) {
                // Its client may connect before its server's second listen, and does not survive the rejection.
                if (triesLeft == 0 || !String.valueOf(failure.getMessage()).contains("REJECTED; error: 8.")) {
                    throw failure;
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ibv_xsrq_pingpong -g 0 -n 100 -p PORT | 127.0.0.1          | success
            rping -C 3 -V -v -p PORT -s           | -c -a 127.0.0.1    | ping data: rdma-ping-2
            ucmatose -m -c 3 -p PORT              | -s 127.0.0.1       | return status 0
            """)
    void aClientReachesItsServer(String server, String clientAdds, String result) throws Exception {
        assumeTrue(
                Files.exists(Path.of("/usr/bin", server.substring(0, server.indexOf(' ')))),
                "the program is not installed");
        assertThat(serveAndCall(Settings.DEFAULT, server, server + " " + clientAdds)
                        .get(1))
                .containsPattern(result);
    }

    @ParameterizedTest
    @EnabledIfSystemProperty(named = "qpkit.wholeSuite", matches = "true")
    @CsvSource(delimiter = '|', textBlock = """
            rdma_server -p PORT                          | rdma_client -p PORT                              | end 0
            rstream -I 9 -C 9 -S 99 -p PORT              | rstream -I 9 -C 9 -S 99 -p PORT -s 127.0.0.1     | custom +99 +9 +9
            env --default-signal=QUIT qperf -lp PORT     | qperf -lp PORT 127.0.0.1 -t 1 -cm1 rc_bw quit    | bw += +[1-9]
            fi_pingpong -p verbs -S 64 -B PORT           | fi_pingpong -p verbs -S 64 -P PORT 127.0.0.1     | 64 +10 +=10
            ucx_perftest -p PORT                         | ucx_perftest -p PORT 127.0.0.1 -t am_lat -x rc_verbs -d soft0:1 -n 99 -w 9 | Final: +99
            env UCX_TLS=rc ucx_perftest -p PORT          | env UCX_TLS=rc ucx_perftest -p PORT 127.0.0.1 -t tag_bw -n 99 -w 9         | Final: +99
            """)
    void aLibraryOnTopCarriesItsTraffic(String server, String client, String result) throws Exception {
        assertThat(serveAndCall(Settings.DEFAULT, server, client).get(1)).containsPattern(result);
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
    @EnabledIfSystemProperty(named = "qpkit.wholeSuite", matches = "true")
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
        // Each of test_rdmacm's tests starts two JVMs, and mlx5's module imports it.
        boolean whole = Boolean.getBoolean("qpkit.wholeSuite");
        if (!whole) {
            Files.delete(tests.resolve("test_rdmacm.py"));
            Files.deleteIfExists(tests.resolve("test_mlx5_rdmacm.py"));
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
                .isGreaterThanOrEqualTo(whole ? 111 : 101);
    }

    private static List<String> serveAndCall(Settings clientSettings, String command) throws Exception {
        return serveAndCall(clientSettings, command + " --port PORT", command + " --port PORT 127.0.0.1");
    }

    /** The server's output, then the client's. */
    private static List<String> serveAndCall(Settings clientSettings, String serve, String call) throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (Child server =
                Child.start(Settings.DEFAULT, serve.replace("PORT", "" + port).split(" "))) {
            for (int tries = 0; tries < 3000 && server.isAlive() && !isListening(port); tries++) {
                Thread.sleep(10);
            }
            String client = Child.outputOf(
                    clientSettings, call.replace("PORT", "" + port).split(" "));
            return List.of(server.outputOf(0), client);
        }
    }

    /** A trial connection would be taken for the client. */
    private static boolean isListening(int port) throws IOException {
        return Pattern.compile(":%04X 0+:0000 0A|@qpkit-rdma_cm/\\w+/%d/:".formatted(port, port))
                .matcher(table("tcp") + table("tcp6") + table("unix"))
                .find();
    }

    private static String table(String protocol) throws IOException {
        Path table = Path.of("/proc/net", protocol);
        return Files.exists(table) ? Files.readString(table, StandardCharsets.ISO_8859_1) : "";
    }
}
