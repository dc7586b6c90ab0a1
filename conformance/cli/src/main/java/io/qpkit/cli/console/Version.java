package io.qpkit.cli.console;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.IOUtils;
import picocli.CommandLine.IVersionProvider;

/** The version that the build wrote. */
public final class Version implements IVersionProvider {
    public static String number() throws IOException {
        return IOUtils.resourceToString("/io/qpkit/cli/version.txt", StandardCharsets.UTF_8)
                .strip();
    }

    @Override
    public String[] getVersion() throws IOException {
        return new String[] {"qpkit " + number()};
    }
}
