/** A virtual machine as a way to start the agent: its kernel, its root file system and QEMU. */
@NullMarked
package io.qpkit.internal.vm;

import org.jspecify.annotations.NullMarked;
