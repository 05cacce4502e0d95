<tileset name="t" tilewidth="8" tileheight="8" margin="0" spacing="0" tilerendersize="grid" fillmode="preserve-aspect-fit">
<tileoffset x="1" y="-2"/>
<image source="tiles.png" trans="ff4000" width="32" height="32"/>
<tile id="1" type="lava"><properties><property name="hot" type="bool" value="true"/></properties>
<animation><frame tileid="1" duration="100"/><frame tileid="2" duration="50"/></animation></tile>
</tileset>
