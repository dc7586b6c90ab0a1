/** The commands that merge and compare reports, and that record a profile from one. */
@NullMarked
package io.qpkit.cli.report;

import org.jspecify.annotations.NullMarked;
