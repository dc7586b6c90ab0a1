/** What every command shares: its streams, exit statuses, version and progress line. */
@NullMarked
package io.qpkit.cli.console;

import org.jspecify.annotations.NullMarked;
