package io.qpkit.internal.kit.result;

/** One call as a failure shows it: {@code 4 post_send a SEND wr_id=7 unsignaled -> ok}. */
public record TraceLine(int number, String call, String subject, String arguments, String result) {}
