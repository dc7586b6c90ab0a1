/** Chooses and opens the device under test: in this process, in a worker process or behind an agent. */
@NullMarked
package io.qpkit.cli.device;

import org.jspecify.annotations.NullMarked;
