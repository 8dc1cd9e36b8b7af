<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="woods" tilewidth="16" tileheight="16" tilecount="64" columns="8">
 <image source="../art/tiles.png" width="128" height="128"/>
 <tile id="8">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="16">
    <polygon points="0,0 16,0 16,-16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="9">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="16">
    <polygon points="0,0 16,0 0,-16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="14">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="16" height="5"/>
  </objectgroup>
 </tile>
 <tile id="15">
  <properties>
   <property name="trigger" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="3" y="10" width="10" height="6"/>
  </objectgroup>
 </tile>
 <tile id="16">
  <properties>
   <property name="trigger" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="10" width="16" height="6"/>
  </objectgroup>
  <animation>
   <frame tileid="16" duration="160"/>
   <frame tileid="17" duration="160"/>
   <frame tileid="18" duration="160"/>
   <frame tileid="19" duration="160"/>
  </animation>
 </tile>
 <tile id="24">
  <properties>
   <property name="prefab" type="file" value="../prefabs/coin.prefab"/>
  </properties>
 </tile>
 <tile id="25">
  <properties>
   <property name="prefab" type="file" value="../prefabs/beetle.prefab"/>
  </properties>
 </tile>
 <tile id="26">
  <properties>
   <property name="prefab" type="file" value="../prefabs/frog.prefab"/>
  </properties>
 </tile>
 <tile id="27">
  <properties>
   <property name="prefab" type="file" value="../prefabs/bat.prefab"/>
  </properties>
 </tile>
 <tile id="28">
  <properties>
   <property name="prefab" type="file" value="../prefabs/lantern.prefab"/>
  </properties>
 </tile>
 <tile id="29">
  <properties>
   <property name="prefab" type="file" value="../prefabs/mushroom.prefab"/>
  </properties>
 </tile>
 <tile id="30">
  <properties>
   <property name="prefab" type="file" value="../prefabs/raft.prefab"/>
  </properties>
 </tile>
 <tile id="31">
  <properties>
   <property name="prefab" type="file" value="../prefabs/home.prefab"/>
  </properties>
 </tile>
</tileset>
