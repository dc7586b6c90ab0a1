package io.qpkit.internal.kit.report;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** The cause of a failed file operation in words; the message of most such exceptions is only the path. */
public final class FileTrouble {
    private FileTrouble() {}

    public static String reason(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (e instanceof FileAlreadyExistsException inTheWay) {
            return inTheWay.getFile() + " is not a folder";
        }
        return String.valueOf(e instanceof FileSystemException failure ? failure.getReason() : e.getMessage());
    }
}
