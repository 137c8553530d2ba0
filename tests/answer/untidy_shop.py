"""An invented catalogue whose shops state the same facts in three languages and many ways."""

# A type has its category in each language, its keys as "English/German/Chinese", and its products:
# language | name | price | in stock | a value for each key, or nothing where the shop is silent.
SHOP = """
Floor care > Vacuum Cleaners / Haushalt > Staubsauger / 生活电器 > 吸尘器
Suction power/Saugkraft/吸力; Runtime/Akkulaufzeit/续航时间; Dust bin capacity/Behältervolumen/尘盒容量; Weight/Gewicht/净重; HEPA filter/HEPA-Filter/HEPA滤网; Noise level/Lautstärke/噪音; Colour/Farbe/颜色; Mop function/Wischfunktion/拖地功能
en | Velmora VX10 Stick Vacuum | 199 EUR | y | 20 kPa; 45 min; 0.6 L; 2.6 kg; Yes; 78 dB; Black; No
en | Velmora VX20 Animal | 329 EUR | n | 26000 Pa; up to 70 minutes; 800 ml; 6.4 lb; ✓; 74 dB; Red;
de | Saubrix SB5 Akkusauger | 149 EUR | y | 15 kPa; 30 Min.; 0,5 l; 1,9 kg; nein; 80 dB(A); Weiß; nein
zh | 净岚 JL8 扫地机器人 | 279 EUR | y | 6000Pa; 180分钟; 400毫升; 3.7千克; 有; 62分贝; 白色; 支持
en | Velmora Roam 3 Robot Vacuum | 399 EUR | y | 8000 Pa; 2.5 h; 0.35 L; 3.9 kg; ; 65 dB; Black; Yes

Audio > Headphones / Audio > Kopfhörer / 影音 > 耳机
Battery life/Akkulaufzeit/续航; Active noise cancelling/Geräuschunterdrückung/主动降噪; Weight/Gewicht/重量; Bluetooth version/Bluetooth-Version/蓝牙版本; Type/Bauform/佩戴方式; Impedance/Impedanz/阻抗; Colour/Farbe/颜色; Foldable/Faltbar/可折叠
en | Sonavi Hush 700 | 249 USD | y | 40 hours; Yes; 254 g; 5.3; Over-ear; 32 Ω; Black; Yes
en | Sonavi Hush 700 Pro | 349 USD | y | 55 h; Yes; 9.5 oz; 5.4; Over-ear; 32 ohm; Silver; No
de | Klangor KL2 Kopfhörer | 59 EUR | n | 25 Std.; nein; 180 g; 5.0; Over-Ear; 16 Ohm; Blau; ja
zh | 聆澈 LC3 真无线耳机 | 399 CNY | y | 8小时; 支持; 5克; 5.3; 入耳式; 16Ω; 白色;
en | Sonavi Bud S1 Earbuds | 79 USD | y | 6 h; No; 4.5 g; 5.2; In-ear; ; Black;

Kitchen > Fridges / Küche > Kühlschränke / 大家电 > 冰箱
Total capacity/Nutzinhalt/总容积; Energy class/Energieeffizienzklasse/能效等级; Height/Höhe/高度; Width/Breite/宽度; Ice maker/Eiswürfelbereiter/制冰功能; Annual energy consumption/Energieverbrauch pro Jahr/年耗电量; Noise/Geräuschpegel/运行噪音; Weight/Gewicht/重量; Warranty/Garantie/质保
en | Frosten FR300 Fridge Freezer | 499 GBP | y | 300 litres; C; 186 cm; 595 mm; No; 170 kWh; 36 dB; 68 kg; 2 years
en | Frosten FR520 American | 1099 GBP | y | 520 L; E; 179 cm; 91 cm; Yes; 340 kWh; 41 dB; 112 kg; 5 years
de | Kaltwerk KW140 Kühlschrank | 229 GBP | n | 140 Liter; D (A-G); 85 cm; 55 cm; nein; 90 kWh; 38 dB; 31 kg; 24 Monate
zh | 凛川 LC450 十字门冰箱 | 799 GBP | y | 450升; B; 1900mm; 830mm; 有; 210千瓦时; 35dB; 95公斤; 3年

Outdoor > E-Scooters / Mobilität > E-Scooter / 出行 > 电动滑板车
Range/Reichweite/续航里程; Top speed/Höchstgeschwindigkeit/最高时速; Motor power/Motorleistung/电机功率; Max load/Zuladung/最大载重; Weight/Gewicht/整车重量; Suspension/Federung/减震; Brakes/Bremsen/刹车类型; Wheel size/Radgröße/轮径
en | Zipwell Z1 City | 349 EUR | y | 25 km; 25 km/h; 300 W; 100 kg; 12.5 kg; No; Drum; 8.5"
en | Zipwell Z3 Max Electric Scooter | 799 EUR | y | 40 miles; 20 mph; 700 W; 265 lb; 22 kg; Yes; Disc brake; 10 in
de | Rollix RX20 | 499 EUR | n | bis zu 45 km; 20 km/h; 0,5 kW; 120 kg; 17 kg; ja; Scheibenbremse; 10 Zoll
zh | 驰羽 CY9 电动滑板车 | 299 EUR | y | 30公里; 25km/h; 350瓦; 90公斤; 14公斤; 无; 鼓刹; 9英寸

Camping > Tents / Camping > Zelte / 户外 > 帐篷
Sleeps/Personen/适用人数; Weight/Gewicht/重量; Hydrostatic head/Wassersäule/防水指数; Pole material/Gestängematerial/帐杆材质; Colour/Farbe/颜色
en | Fellrun Solo 1 Tent | 149 GBP | y | 1 person; 980 g; 3000 mm; Aluminium; Green
en | Fellrun Base 4 | 289 GBP | y | 4 persons; 7.2 kg; 5000 mm; Fibreglass; Blue
de | Bergholm BH2 Trekkingzelt | 199 GBP | y | 2; 2,1 kg; 4.000 mm; Aluminium; Grün
zh | 野岭 YL3 帐篷 | 99 GBP | n | 3人; 3.4kg; 2000mm; 玻璃纤维; 橙色

Kitchen > Coffee Machines / Küche > Kaffeemaschinen / 厨房电器 > 咖啡机
Pump pressure/Pumpendruck/泵压; Water tank/Wassertank/水箱容量; Power/Leistung/额定功率; Milk frother/Milchaufschäumer/打奶泡; Built-in grinder/Mahlwerk/磨豆功能; Material/Material/材质; Steam rate/Dampfmenge/蒸汽量; Steam levels/Dampfstufen/蒸汽档位
en | Bravura BR15 Espresso Machine | 179 EUR | y | 15 bar; 1.5 L; 1350 W; Yes; No; Stainless steel; 25 g/min; 3
de | Mokkara MK900 Kaffeevollautomat | 649 EUR | y | 19 bar; 1,8 Liter; 1.450 Watt; ja; ja; Kunststoff; ;
zh | 啡语 FY2 咖啡机 | 89 EUR | n | 20bar; 900ml; 850W; 不支持; 无; 不锈钢; ;

Garden > Lawn Mowers / Garten > Rasenmäher / 园林工具 > 割草机
Cutting width/Schnittbreite/割幅; Power source/Antriebsart/动力类型; Grass box/Fangkorb/集草箱容量; Self-propelled/Radantrieb/自走式; Weight/Gewicht/净重; Cutting height/Schnitthöhe/割草高度
en | Turfex TX34 | 169 EUR | y | 34 cm; Battery powered; 35 L; No; 11 kg; 70 mm
en | Turfex TX51 Lawn Mower | 459 EUR | y | 20 in; Petrol; 65 litres; Yes; 34 kg; 80 mm
de | Grünhold GH46 | 389 EUR | y | 46 cm; Benzin; 55 l; ja; 29 kg;
zh | 青禾 QH38 割草机 | 199 EUR | y | 380mm; 锂电; 40升; 否; 14kg;

Electronics > Televisions / TV & Audio > Fernseher / 大家电 > 平板电视
Screen size/Bildschirmdiagonale/屏幕尺寸; Resolution/Auflösung/分辨率; Panel type/Display-Technologie/面板类型; Refresh rate/Bildwiederholrate/刷新率; HDR/HDR/HDR; HDMI inputs/HDMI-Eingänge/HDMI接口数量; Power consumption/Leistungsaufnahme/整机功率; Weight/Gewicht/净重
en | Vistara VS55Q Smart TV | 599 USD | y | 55"; 3840 x 2160; QLED; 120 Hz; Yes; 4; 110 W; 16.2 kg
en | Vistara VS32H | 149 USD | y | 32 inch; 1366x768 (HD); LED; 60Hz; No; 2; 40 W; 8.8 lbs
de | Bildau BD65O Fernseher | 1499 USD | n | 164 cm (65 Zoll); 4K Ultra HD; OLED; 144 Hz; ja; 4; 160 Watt; 24,5 kg
zh | 映澜 YN43 电视机 | 259 USD | y | 43英寸; 1920×1080; LED; 60Hz; 不支持; 2个; 70W; 6.5kg

Kitchen > Air Fryers / Küche > Heißluftfritteusen / 厨房电器 > 空气炸锅
Capacity/Fassungsvermögen/容量; Wattage/Leistung/额定功率; Max temperature/Höchsttemperatur/最高温度; Dishwasher-safe basket/Spülmaschinengeeignet/可洗碗机清洗; Viewing window/Sichtfenster/可视窗口; Colour/Farbe/颜色
en | Crispo CR4 Air Fryer | 59 GBP | y | 4 L; 1400W; 200 °C; Yes; No; Black
en | Crispo CR9 Duo | 159 GBP | y | 9.5 qt; 2.4 kW; 450 °F; Yes; Yes; Grey
de | Knusprig KN6 | 89 GBP | n | 6,2 l; 1.700 W; 220 °C; nein; ja; Schwarz
zh | 酥禾 SH3 空气炸锅 | 39 GBP | y | 3升; 1200瓦; 200℃; ; 无; 米白色

Office > Printers / Büro > Drucker / 办公设备 > 打印机
Print technology/Drucktechnologie/打印方式; Print speed/Druckgeschwindigkeit/打印速度; Automatic duplex/Duplexdruck/自动双面打印; Wi-Fi/WLAN/无线打印; Paper tray capacity/Papierkapazität/纸盒容量; Weight/Gewicht/重量
en | Inkwell IW210 Printer | 69 EUR | y | Inkjet; 9 ppm; No; Yes; 60 sheets; 3.4 kg
en | Inkwell IW840 Office | 329 EUR | y | Laser; 38 ppm; Yes; Yes; 250 sheets; 12 kg
de | Druckfix DF30 Laserdrucker | 149 EUR | y | Laser; 30 Seiten/Min.; ja; nein; 250 Blatt; 7,1 kg
zh | 墨川 MC5 打印机 | 99 EUR | n | 喷墨; 12页/分钟; 不支持; 支持; 100张; 4.2kg

Mobile > Power Banks / Handy > Powerbanks / 数码 > 移动电源
Capacity/Kapazität/电池容量; Max output/Ausgangsleistung/最大输出功率; Wireless charging/Kabelloses Laden/无线充电; Weight/Gewicht/重量; USB-C ports/USB-C-Anschlüsse/USB-C接口
en | Voltik VK10 Power Bank | 25 EUR | y | 10,000 mAh; 20 W; No; 210 g; 1
de | Stromer ST27 | 89 EUR | y | 27.000 mAh; 140 W; nein; 630 g; 2
zh | 电崽 DZ5 磁吸充电宝 | 19 EUR | y | 5000毫安时; 15W; 支持; 120克; 1

Furniture > Office Chairs / Möbel > Bürostühle / 家具 > 办公椅
Weight capacity/Belastbarkeit/承重; Upholstery/Bezug/面料; Headrest/Kopfstütze/头枕; Lumbar support/Lordosenstütze/腰托; Weight/Gewicht/净重; Warranty/Garantie/质保
en | Sedra SD1 Task Chair | 119 EUR | y | 110 kg; Mesh; No; Yes; 12 kg; 2 years
en | Sedra SD7 Executive | 389 EUR | y | 330 lbs; Leather; Yes; Yes; 24 kg; 10 years
de | Sitzgut SG3 Bürostuhl | 199 EUR | n | 120 kg; Netzstoff; ja; nein; 16 kg; 5 Jahre
zh | 安座 AZ6 人体工学椅 | 249 EUR | y | 136公斤; 网布; 有; 有; 19公斤; 3年

Office > Shredders / Büro > Aktenvernichter / 办公 > 碎纸机
Sheet capacity/Blattkapazität/单次碎纸; Bin volume/Auffangvolumen/纸箱容量; Weight/Gewicht/重量
en | Snippa SN8 Paper Shredder | 49 EUR | y | 8; 15 L; 3.5 kg
en | Snippa SN14 Office | 129 EUR | y | 14; 26 L; 8 kg

Lighting > Light Bulbs / Beleuchtung > Glühbirnen / 照明 > 灯泡
Cap/Sockel/灯口; Dimmable/Dimmbar/可调光; Colour temperature/Farbtemperatur/色温; CRI/Farbwiedergabeindex/显色指数; Lifespan/Lebensdauer/寿命; Brightness/Lichtstrom/亮度
en | Glowen GW6 Light Bulb | 4 EUR | y | E27; Not dimmable; 2700 K; 80; 15000 h; 470 lm
en | Glowen GW9 Light Bulb | 12 EUR | y | GU10; Yes; 2200-6500 K; 95; 25000 h; 350 lm
de | Lichtel LT8 Glühbirne | 6 EUR | y | E27; ja; 4000 K; 90; 20000 h; 806 lm
zh | 明禾 MH7 灯泡 | 3 EUR | y | E14; 不可调光; 3000K; 82; 10000小时; 900ANSI流明

Climate > Dehumidifiers / Klima > Luftentfeuchter / 生活电器 > 除湿机
Room size/Raumgröße/适用面积; Airflow/Umwälzung/循环风量; Water tank/Wassertank/水箱容量; Timer/Timer/定时; Width/Breite/宽度; Child lock/Kindersicherung/童锁
en | Aridon AD12 Dehumidifier | 139 EUR | y | 20 m²; 120 m³/h; 0.8 L; Optional; 28 cm; No
en | Aridon AD25 Dehumidifier | 259 EUR | y | 55 m²; 250 m³/h; 4 L; Yes; 38 cm; Yes
de | Trockno TK16 Luftentfeuchter | 179 EUR | y | 35 m²; 160 m³/h; 2,5 l; nein; 32 cm; ja
zh | 燥安 ZA20 除湿机 | 199 EUR | y | 45平方米; 200m³/h; 3升; 有; 350mm; 无

Tools > Chainsaws / Werkzeug > Kettensägen / 五金 > 电锯
Chain speed/Kettengeschwindigkeit/链速; Power output/Abgabeleistung/功率; Power levels/Leistungsstufen/档位; Kickback guard/Quirlschutz/防弹挡; Brushless motor/Bürstenloser Motor/无刷电机; Cordless/Kabellos/无绳
en | Timbra TB30 Chainsaw | 119 EUR | y | 12 m/s; 1200 W; 3; Yes; No; No
en | Timbra TB45 Chainsaw | 289 EUR | y | 21 m/s; 2000 W; 2; No; Yes; Yes
de | Holzer HZ35 Kettensäge | 159 EUR | y | 15 m/s; 1600 W; ; ja; nein; nein

Watches / Armbanduhren / 手表
Water resistance/Wasserdichtigkeit/防水深度; Battery life/Akkulaufzeit/续航; Strap/Armband/表带材质; Case diameter/Gehäusedurchmesser/表盘直径
en | Tempora TP4 Running Watch | 199 EUR | y | 50 m; 10 days; Silicone; 42 mm
en | Tempora TP8 Diver Watch | 399 EUR | y | 200 m; 30 days; Leather; 46 mm
zh | 时屿 SY3 手表 | 99 EUR | y | 30米; 5天; 真皮; 38mm

Mobile > Smartphones / Handy > Smartphones / 数码 > 手机
RAM/Arbeitsspeicher/运行内存; Storage/Speicher/存储容量; 5G/5G/5G; IP rating/Schutzart/防护等级; Rear camera/Hauptkamera/后置摄像头
en | Callix CX4 Phone | 149 EUR | y | 4 GB; 128 GB; No; IP20; 13 MP
en | Callix CX8 Phone | 449 EUR | y | 8 GB; 512 GB; Yes; IP68; 50 MP
zh | 讯禾 XH12 手机 | 599 EUR | y | 12GB; 256GB; 支持; IP54; 2亿像素

Garden > Pumps / Garten > Pumpen / 机电 > 水泵
Max head/Förderhöhe/扬程; Flow rate/Fördermenge/流量; Voltage/Spannung/电压; Weight/Gewicht/重量; Height/Höhe/高度
en | Aquell AQ9 Pump | 59 EUR | y | 9 m; 7000 l/h; 230 V; 4 kg; 30 cm
de | Brunnig BN48 Pumpe | 149 EUR | y | 48 m; 4000 l/h; 230 V; 9 kg; 28 cm
zh | 涌川 YC80 深井泵 | 219 EUR | y | 80米; 2m³/h; 380V; 14公斤; 90cm

Travel > Suitcases / Reise > Koffer / 箱包 > 行李箱
Dimensions/Abmessungen/尺寸; Width/Breite/宽度; Height/Höhe/高度; Lock/Schloss/密码锁; Shell/Schale/箱体; Wheel width/Rollenbreite/轮宽; Wheel diameter/Rollendurchmesser/轮径
en | Portis PS55 Suitcase | 89 EUR | y | 55 x 40 x 20 cm; ; ; Yes; Polycarbonate; 20 mm; 60 mm
en | Portis PS70 Suitcase | 119 EUR | y | ; 46 cm; 70 cm; No; Nylon; 30 mm; 50 mm
de | Reisig RG65 Koffer | 99 EUR | y | 65 x 44 x 25 cm; ; ; ja; Polycarbonat; ;
zh | 行远 XY20 登机箱 | 79 EUR | y | 54×38×22cm; ; ; ; 尼龙; ;

Climate > Air Conditioners / Klima > Klimageräte / 大家电 > 空调
Cooling capacity/Kühlleistung/制冷量; Rated power/Nennleistung/额定功率; Max power/Max. Leistung/最大功率; Weight/Gewicht/重量; Weight without stand/Gewicht ohne Standfuß/重量（不含底座）
en | Breezo BZ9 Air Conditioner | 299 EUR | y | 9000 BTU/h; 900 W; 1200 W; 26 kg; 24 kg
zh | 凉川 LQ12 空调 | 399 EUR | y | 12000 BTU/h; 1200W; ; 31kg; 28kg

Camping > Hammocks / Camping > Hängematten / 户外 > 吊床
Sleeps/Personen/人数; Capacity/Kapazität/容量; Material/Material/材质; Cloth/Tuch/布料; Surface area/Fläche/面积; Coverage/Abdeckung/覆盖
en | Swaya HM1 Hammock | 29 EUR | y | 1 person; ; Nylon; ; 3 m²;
en | Swaya HM2 Hammock | 49 EUR | y | 2 person; ; Cotton; ; ; 4 m²
en | Swaya HM3 Hammock | 69 EUR | y | ; 2 person; ; Cotton; 5 m²;

Vacuum Cleaners > Accessories / Camping > Zubehör / 耳机 > 配件
Weight/Gewicht/重量
en | Velmora HEPA Filter for VX10 Vacuum | 9 EUR | y | 40 g
de | Bergholm Zeltheringe 10er Set | 6 GBP | y | 120 g
zh | 聆澈 耳机收纳盒 | 19 CNY | y | 3克
"""  # noqa: E501


def records():
    """The products, as a file of records has them."""
    for block in SHOP.strip().split("\n\n"):
        categories, keys, *rows = block.splitlines()
        for row in rows:
            language, name, price, stock, values = row.split(" | ")
            at = ("en", "de", "zh").index(language)
            own = (key.split("/")[at].strip() for key in keys.split(";"))
            pairs = zip(own, map(str.strip, values.split(";")), strict=True)
            yield {
                "source": f"https://{language}.example/{'-'.join(name.split())}",
                "name": name,
                "brand": name.split()[0],
                "language": language,
                "category": categories.split(" / ")[at],
                "price": price.split()[0],
                "currency": price.split()[1],
                "availability": "InStock" if stock == "y" else "OutOfStock",
                "specs": [{"key": key, "value": value} for key, value in pairs if value],
            }
