package io.qpkit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.qpkit.cli.console.Shell;
import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An sshd of the test's own on loopback, which lets in only the key that was made for it. */
record Sshd(Process process, String command) implements AutoCloseable {
    private static final Path PROGRAM = Path.of("/usr/sbin/sshd");

    /** {@code login} is shell code that runs before each command, as a login script does. */
    static Sshd start(Path parent, String login) throws Exception {
        assumeTrue(Files.exists(PROGRAM), "needs openssh-server");
        Path folder = Files.createTempDirectory(parent, "ssh");
        for (String key : List.of("host", "user")) {
            Process keygen = new ProcessBuilder("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
                    .directory(folder.toFile())
                    .start();
            assertThat(keygen.waitFor()).isZero();
        }
        // As root it needs this, and only its service would make it.
        new File("/run/sshd").mkdir();
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path config = Files.writeString(folder.resolve("config"), """
                ListenAddress 127.0.0.1:%1$d
                HostKey %2$s/host
                AuthorizedKeysFile %2$s/user.pub
                AuthenticationMethods publickey
                PidFile none
                StrictModes no
                UsePAM yes
                ForceCommand %3$s; eval "$SSH_ORIGINAL_COMMAND"
                """.formatted(port, folder, login));
        Files.writeString(
                folder.resolve("known"), "[127.0.0.1]:" + port + " " + Files.readString(folder.resolve("host.pub")));
        Path log = folder.resolve("log");
        Process process = new ProcessBuilder(PROGRAM.toString(), "-D", "-e", "-f", config.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        new Child(process, log, log).awaitOutput("Server listening");
        return new Sshd(
                process,
                "ssh -F none -o BatchMode=yes -o IdentitiesOnly=yes -o UserKnownHostsFile=%2$s/known -i %2$s/user -p %1$d 127.0.0.1"
                        .formatted(port, folder));
    }

    /** A command that runs the words after it with these variables set. */
    static String env(Map<String, String> variables) {
        List<String> words = new ArrayList<>(List.of("env"));
        variables.forEach((name, value) -> words.add(name + "=" + value));
        return Shell.command(words);
    }

    @Override
    public void close() {
        process.destroy();
    }
}
