<?xml version="1.0" encoding="UTF-8"?>
<!-- Compiles the C, for the profile "native" in pom.xml. -->
<project xmlns:unless="ant:unless">
  <property name="out" location="${project.build.directory}"/>
  <property name="sanitize" value="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"/>
  <!-- Not linked with libibverbs, so that the program gets the one that it would have got. -->
  <property name="library" value="-shared -fPIC -ftls-model=initial-exec -Wl,--version-script=exports.map,-z,nodelete"/>

  <macrodef name="cc">
    <attribute name="dir"/>
    <attribute name="sources" default="*.c"/>
    <attribute name="output"/>
    <attribute name="flags" default=""/>
    <sequential>
      <local name="fresh"/>
      <uptodate property="fresh" targetfile="${out}/@{output}">
        <srcfiles dir="." includes="build-c.xml @{dir}/*"/>
      </uptodate>
      <apply executable="cc" dir="@{dir}" parallel="true" relative="true" failonerror="true" unless:set="fresh">
        <arg line="-std=gnu11 -D_GNU_SOURCE -O2 -g -Wall -Wextra -Werror -pthread"/>
        <arg value="-o${out}/@{output}"/>
        <srcfile/>
        <arg line="@{flags} -ldl"/>
        <fileset dir="@{dir}" includes="@{sources}"/>
      </apply>
    </sequential>
  </macrodef>

  <target name="library">
    <cc dir="src/main/c" output="libqpkit-trace.so" flags="${library}"/>
    <cc dir="src/main/c/supervisor" output="qpkit-supervisor"/>
  </target>

  <target name="tests">
    <mkdir dir="${out}/test-c"/>
    <cc dir="src/main/c" output="test-c/libsanitized.so" flags="${library} ${sanitize} -O1 -foptimize-sibling-calls"/>
    <cc dir="src/test/c" output="test-c/programs" sources="fixture.c programs.c" flags="${sanitize} -O0 -libverbs"/>
    <cc dir="src/test/c" output="test-c/by-name" sources="by_name.c"/>
  </target>
</project>
