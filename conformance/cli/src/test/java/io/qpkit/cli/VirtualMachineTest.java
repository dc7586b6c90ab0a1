package io.qpkit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.host.Host;
import io.qpkit.internal.preload.Settings;
import io.qpkit.internal.profile.AfterResetIds;
import io.qpkit.internal.profile.Globs;
import io.qpkit.internal.softroce.api.EthernetLink;
import io.qpkit.internal.vm.Driver;
import io.qpkit.internal.vm.Network;
import io.qpkit.internal.vm.VmImage;
import io.qpkit.verbs.DeviceOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real kernels under QEMU. Only {@code ./check --kernel} runs these. */
@EnabledIfSystemProperty(named = "qpkit.kernel", matches = "true")
class VirtualMachineTest {
    private static final Path FINDINGS = Path.of("../../docs/findings");

    @TempDir
    Path folder;

    private Path guest;

    @BeforeEach
    void makeAFolderForTheGuest() throws IOException {
        guest = Files.createDirectory(folder.resolve("guest"));
    }

    private Child start(Object... args) throws IOException {
        Object[] common = {"--device", "vm:rxe", "--guest-files", guest, "--out", folder};
        return Child.start(
                folder,
                Map.of(),
                Child.OWN_GROUP,
                Stream.concat(Stream.of(args), Stream.of(common)).toArray());
    }

    private void compile(Path source, Path program, String... flags) throws Exception {
        List<String> command = new ArrayList<>(List.of("cc", "-Wall", "-Werror", source.toString(), "-o" + program));
        command.addAll(List.of(flags));
        assertThat(new ProcessBuilder(command).inheritIO().start().waitFor()).isZero();
    }

    /** Has the agent's calls of libibverbs go to these functions. */
    private void interpose(String functions) throws Exception {
        Path source = Files.writeString(
                folder.resolve("shim.c"), "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n" + functions);
        compile(source, guest.resolve("shim.so"), "-shared", "-fPIC");
        Files.writeString(Files.createDirectory(guest.resolve("etc")).resolve("ld.so.preload"), "/shim.so\n");
    }

    /** Runs the shell command in the guest in the second of three cases. */
    private Invocation inMidRun(String command, String... options) throws Exception {
        interpose("void *ibv_create_ah(void) { if (!system(\"" + command + "\")) pause(); return NULL; }");
        Path second = Files.writeString(folder.resolve("second.yaml"), """
                version: 1
                qps: {a: UD, b: UD}
                steps:
                  - bring: {qp: a, to: RTS}
                  - post_send: {qp: a}
                """);
        Invocation result = start(Stream.concat(
                                Stream.of("replay", Scenarios.receive(folder, 1), second, Scenarios.receive(folder, 3)),
                                Stream.of(options))
                        .toArray())
                .end();
        assertThat(Report.in(folder).outcomes()).as(result.out()).containsExactly("passed", "failed", "passed");
        return result;
    }

    @ParameterizedTest
    @CsvSource({"6.1, rc.rnr.waits", "6.12, reset.reusable"})
    void theSuiteFailsOnlyInCasesThatTheFindingsNameAndEachBugsProgramFails(String kernel, String own)
            throws Exception {
        Child child = start("run", "--kernel", kernel, "--exclude", "mw");
        assertThat(child.process().waitFor(20, TimeUnit.MINUTES)).isTrue();
        assertThat(child.end().outputOf(1)).contains("gets profile rxe-" + kernel);
        Report report = Report.in(folder);
        Files.copy(
                folder.resolve("report.json"),
                Path.of("target", "rxe-" + kernel + ".json"),
                StandardCopyOption.REPLACE_EXISTING);
        assertThat(report.ending()).isEqualTo("complete");
        assertThat(report.root().get("remarks")).as("the profile is as the run").isEmpty();
        assertThat(report.root().at("/summary/passed").asInt()).isGreaterThan(4000);
        assertThatTheFindingsNameEachFailure(report);
        List<String> bugs = List.of(own, "srq.pd");
        assertThat(folder.resolve("bugs").toFile().list()).containsAll(bugs);
        for (String bug : bugs) {
            compile(
                    folder.resolve("bugs/" + bug + "/repro.c"),
                    guest.resolve(bug + ".test"),
                    "-libverbs",
                    "-lrdmacm",
                    "-pthread");
        }
        assertThat(runPrograms(kernel)).contains("guest: /" + own + ".test 1", "guest: /srq.pd.test 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"6.1", "6.12"})
    void windowsFailOnlyInCasesThatTheFindingsName(String kernel) throws Exception {
        Child child = start("run", "--kernel", kernel, "--filter", "mw");
        assertThat(child.process().waitFor(10, TimeUnit.MINUTES)).isTrue();
        assertThat(child.end().outputOf(1)).contains("BUG mw.bind", "BUG completion.immediate");
        assertThatTheFindingsNameEachFailure(Report.in(folder));
    }

    private static void assertThatTheFindingsNameEachFailure(Report report) throws IOException {
        String findings = Files.readString(FINDINGS.resolveSibling("findings.md"))
                .split("\n## rxe\n|### Bugs that only 6.1 has", -1)[1];
        Globs named = new Globs(Pattern.compile("`([a-z-]+/[a-z*][^`]*)`")
                .matcher(findings)
                .results()
                .map(match -> match.group(1))
                .toList());
        assertThat(report.cases().values())
                .filteredOn(each -> each.get("outcome").asText().equals("failed"))
                .extracting(each -> each.get("id").asText())
                .filteredOn(id -> !AfterResetIds.covers(named, id))
                .as("the failed cases that the findings do not name")
                .isEmpty();
    }

    /** Runs the guest's programs, and gives the output, with a line for each one's status. */
    private String runPrograms(String kernel) throws Exception {
        Files.writeString(guest.resolve("setup"), "for each in /*.test; do $each rxe; echo $each $?; done\n");
        return start("replay", Scenarios.receive(folder, 1), "--kernel", kernel)
                .end()
                .err();
    }

    @ParameterizedTest
    @CsvSource({"rxe, 6.1", "rxe, 6.12", "siw, 6.1", "siw, 6.12"})
    void eachReproducerFailsOnTheKernelsThatItNamesAndOnNoOther(String driver, String kernel) throws Exception {
        boolean siw = driver.equals("siw");
        List<String> expected = new ArrayList<>();
        try (DirectoryStream<Path> sources =
                Files.newDirectoryStream(siw ? FINDINGS.resolve("siw") : FINDINGS, "*.c")) {
            for (Path source : sources) {
                String name = source.getFileName().toString().replace(".c", ".test");
                // A crash would leave the others no machine, and a race may go either way.
                if (!Files.readString(source).contains("Crashes:") && !names(source, "Sometimes fails on", kernel)) {
                    compile(source, guest.resolve(name), "-libverbs", "-lrdmacm");
                    expected.add("/" + name + " " + (names(source, "Fails on", kernel) ? 1 : 0));
                }
            }
        }
        String script =
                "for each in /*.test; do $each " + (siw ? "192.0.2.1" : "rxe") + " </dev/null; echo $each $?; done";
        assertThat(Invocation.withInput(
                                script, "guest", "--device=vm:" + driver, "--kernel", kernel, "--guest-files", guest)
                        .outputOf(0))
                .contains(expected);
    }

    private static boolean names(Path source, String label, String kernel) throws IOException {
        return Pattern.compile(label + ":.* " + Pattern.quote(kernel) + "\\b")
                .matcher(Files.readString(source))
                .find();
    }

    @ParameterizedTest
    @CsvSource({"RXE, 6.1", "RXE, 6.12", "SIW, 6.1", "SIW, 6.12"})
    void qpsConnectThroughRdmaCmAndLeaveNothingInTheKernel(Driver driver, String kernel) throws Exception {
        VmImage image =
                VmImage.prepare(new VmImage.Choice(driver, kernel, null, null, null, false, List.of()), notice -> {});
        try (Host host = image.newMachine(Network.inside(false), Duration.ofMinutes(3), Duration.ofSeconds(30))) {
            try (TwoQps qps = new TwoQps(host, driver.device(), DeviceOptions.NONE)) {
                qps.connectSendAndDisconnect();
                qps.rejectAfterTheQpIsGone();
            }
            assertThat(host.objectsLeft()).contains(Map.of());
            assertThat(host.shutDown().loss()).isNull();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rpingAndPingpongWorkBetweenTheEngineAndRxeInBothDirections(boolean ipv6) throws Exception {
        String rxe = Network.address(1, ipv6);
        String soft = Network.address(2, ipv6);
        Path socket = folder.resolve("wire");
        int in = freePort();
        int out = freePort();
        OnTheEngine engine = new OnTheEngine(
                folder, new Settings(1, null, false, null, null, EthernetLink.parse("socket:" + socket, soft, 1024)));
        try (RunningGuest shell = new RunningGuest(
                "--kernel=6.12",
                "--ipv6=" + ipv6,
                "--socket",
                socket,
                "--tcp-in",
                in,
                "--tcp-out",
                out,
                "--copy=rping",
                "--copy=ibv_rc_pingpong")) {
            shell.type(
                    "gid=$(cd /sys/class/infiniband/rxe/ports/1/gids; grep -l '^2001:\\|:ffff:c000:' * 2>/dev/null); echo booted");
            shell.await("booted");

            shell.type("timeout 60 rping -s -a " + rxe + " -C 3 -V -S 5000 &");
            shell.type(
                    "until rdma resource show cm_id | grep -q LISTEN; do usleep 50000; done; echo listening; wait $!; echo status $? end");
            shell.await("listening");
            assertThat(engine.start("rping", "-c", "-a", rxe, "-C", "3", "-V", "-S", "5000", "-v")
                            .end()
                            .outputOf(0))
                    .contains("rdma-ping-2");
            assertThat(shell.await(" end")).endsWith("status 0 end");

            Child server = engine.start("stdbuf", "-oL", "rping", "-s", "-a", soft, "-C", "3", "-V", "-d");
            server.awaitOutput("rdma_listen");
            shell.type("timeout 60 rping -c -a " + soft + " -C 3 -V -v; echo status $? end");
            assertThat(shell.await(" end")).contains("rdma-ping-2").endsWith("status 0 end");
            server.end().outputOf(0);

            shell.type("timeout 60 ibv_rc_pingpong -g $gid -n 20 -c -e -p " + in + " &");
            shell.type("until netstat -ltn | grep -q :" + in
                    + "; do usleep 50000; done; echo listening; wait $!; echo status $? end");
            shell.await("listening");
            assertThat(engine.start("ibv_rc_pingpong", "-g", "0", "-n", "20", "-c", "-e", "-p", "" + in, "127.0.0.1")
                            .end()
                            .outputOf(0))
                    .contains("20 iters", rxe)
                    .doesNotContain("invalid data");
            assertThat(shell.await(" end")).endsWith("status 0 end");

            server =
                    engine.start("stdbuf", "-oL", "ibv_rc_pingpong", "-g", "0", "-n", "20", "-c", "-e", "-p", "" + out);
            server.awaitOutput("local address");
            shell.type("timeout 60 ibv_rc_pingpong -g $gid -n 20 -c -e -p " + out + " " + Network.THIS_MACHINE
                    + "; echo status $? end");
            assertThat(shell.await(" end"))
                    .contains("20 iters", soft)
                    .doesNotContain("invalid data")
                    .endsWith("status 0 end");
            server.end().outputOf(0);

            shell.type("exit 7");
            assertThat(shell.end()).isEqualTo(7);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--peer=soft", "--peer=soft --ipv6", "--peer=vm:rxe --peer-kernel=6.1"})
    void dataCrossesToAnotherEnd(String peer) throws Exception {
        start((Object[]) ("run --kernel=6.12 --filter=data/rc --filter=data/ud --filter=race --shard=1/8 " + peer)
                        .split(" ", -1))
                .end()
                .outputOf(0);
        assertThat(Report.in(folder).outcomes()).filteredOn("passed"::equals).hasSizeGreaterThan(20);
    }

    @Test
    void aProgramInAGuestGetsItsWordsAndGivesItsStatus() {
        assertThat(Invocation.qpkit(
                                "guest",
                                "--kernel=6.12",
                                "--",
                                "bash",
                                "-c",
                                "echo \"$0\"; ls /sys/class/infiniband; exit 5",
                                "it's $one")
                        .outputOf(5))
                .isEqualTo("it's $one\nrxe\n");
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Test
    void aPanicFailsItsCaseWithJournalAndLogAndTheMachineIsBootedAgain() throws Exception {
        assertThat(inMidRun("echo c >/proc/sysrq-trigger").outputOf(1))
                .contains("-> the virtual machine stopped", "-> Kernel panic - not syncing: sysrq triggered crash")
                .contains("sysrq_handle_crash", "journal: journals/");
    }

    @Test
    void afterAPanicTheEngineIsJoinedToTheNewMachine() throws Exception {
        assertThat(inMidRun("echo c >/proc/sysrq-trigger", "--peer=soft", "--kernel=6.12", "--shrink=0")
                        .outputOf(1))
                .contains("broken by the device, vm:rxe of Linux 6.12", "its host showed this");
    }

    @Test
    void aCallThatNeverReturnsFailsItsCaseAndTheMachineIsBootedAgain() throws Exception {
        assertThat(inMidRun("echo stuck").outputOf(1)).contains("-> no answer within 30 s", "    stuck");
    }

    @Test
    void aTaskThatHangsInTheDriverIsReportedWithItsStack() throws Exception {
        Path scenario = FINDINGS.resolve("overrun-holds-mr.yaml").toAbsolutePath();
        assertThat(start("replay", scenario, "--kernel", "6.1").end().outputOf(1))
                .contains("rule kernel.log-clean", "blocked for more than 15 seconds", "rxe_dereg_mr");
    }

    @Test
    void anObjectThatAProviderOnlyClaimsToDestroyIsFoundInTheKernel() throws Exception {
        interpose("int ibv_dealloc_pd(void) { return 0; }");
        assertThat(start("replay", Scenarios.receive(folder, 1), Scenarios.receive(folder, 2))
                        .end()
                        .outputOf(1))
                .containsPattern("count_objects +-> 2 PD\n");
    }

    @Test
    void aKernelThatDoesNotBootIsReportedWithItsConsole() throws Exception {
        Files.writeString(guest.resolve("init"), "#!/bin/busybox false\n")
                .toFile()
                .setExecutable(true);
        start("run").end().assertError(3, "the kernel did not boot: the virtual machine stopped", "Kernel panic");
    }

    @Test
    void ctrlCKeepsTheFinishedCasesAndLeavesNoMachine() throws Exception {
        Child child = start("run", "--profile", "none", "--filter", "flush");
        child.awaitOutput("First failure under ");
        List<ProcessHandle> machines = child.descendants("qemu");
        Path image = Path.of(Arrays.stream(machines.get(0).info().arguments().orElseThrow())
                .filter(word -> word.endsWith("initramfs"))
                .findFirst()
                .orElseThrow());
        child.interrupt();
        child.end().outputOf(130);
        assertThat(Report.in(folder).ending()).isEqualTo("interrupted");
        assertThat(Report.in(folder).outcomes()).contains("passed", "failed");
        Child.assertGone(machines);
        assertThat(image).doesNotExist();
    }
}
