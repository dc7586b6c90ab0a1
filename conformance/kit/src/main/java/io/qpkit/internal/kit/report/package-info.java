/**
 * A run's results for the terminal, and as report.json, junit.xml and report.html. It reads results and runs nothing.
 */
@NullMarked
package io.qpkit.internal.kit.report;

import org.jspecify.annotations.NullMarked;
