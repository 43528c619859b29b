# Made-up documents from trades other than invoicing, with English keys over labels in other words or languages.
# They are model-labelled. A null is a field that the document doesn't state: a text, unless `numbers` lists it.
# The checks' margins were chosen on those at even positions (0, 2, 4...), so the odd ones are the fair measure.
- id: payslip-de
  text: |
    Entgeltabrechnung März 2026
    Arbeitgeber: Holzwerk Amsel GmbH
    Mitarbeiterin: Jana Kessler
    Personalnummer: 40417
    Eintritt: 15.08.2019
    Grundgehalt: 3.400,00
    Überstunden: 212,50
    Lohnsteuer: 498,16
    Krankenversicherung: 294,42
    Rentenversicherung: 335,96
  record: {employer: Holzwerk Amsel GmbH, employee: Jana Kessler, base_salary: 3400, overtime_pay: 212.5, health_insurance: 294.42, pension_contribution: 335.96, bonus: null}
  numbers: [bonus]
- id: payslip-fr
  text: |
    Bulletin de paie
    Employeur : Ateliers Marchand
    Salarié : Hugo Perrin
    Emploi : Technicien de maintenance
    Salaire de base : 2 450,00
    Heures supplémentaires : 180,40
    Prime d'ancienneté : 73,50
    Cotisation retraite : 281,13
    Assurance chômage : 64,90
  record: {employer: Ateliers Marchand, employee: Hugo Perrin, job_title: Technicien de maintenance, base_salary: 2450, overtime_pay: 180.4, pension_contribution: 281.13, meal_allowance: null}
  numbers: [meal_allowance]
- id: lease-es
  text: |
    CONTRATO DE ARRENDAMIENTO
    Propietario: Marta Quiroga Sanz
    Inquilino: Iker Belmonte Ruiz
    Avalista: Luis Belmonte Ortega
    Renta mensual: 950,00 €
    Fianza: 1.900,00 €
    Gastos de comunidad: 65,00 €
    Superficie: 72 m²
    Habitaciones: 3
  record: {landlord: Marta Quiroga Sanz, tenant: Iker Belmonte Ruiz, monthly_rent: 950, security_deposit: 1900, bedrooms: 3, parking_fee: null}
  numbers: [parking_fee]
- id: lease-nl
  text: |
    Huurovereenkomst woonruimte
    Verhuurder: Pieter van Aalst
    Huurder: Sanne Dijkhuis
    Maandelijkse huur: € 1.150,00
    Waarborgsom: € 2.300,00
    Servicekosten: € 85,00
    Aantal slaapkamers: 2
    Opzegtermijn: 1 maand
  record: {landlord: Pieter van Aalst, tenant: Sanne Dijkhuis, monthly_rent: 1150, security_deposit: 2300, bedrooms: 2, guarantor: null}
- id: lab-fr
  text: |
    Laboratoire des Tilleuls
    Patient : Claire Vasseur
    Médecin prescripteur : Dr Noé Garnier
    Né(e) le : 21/04/1978
    Prélevé le : 13/02/2026
    Hémoglobine      13,4 g/dL
    Glycémie         0,92 g/L
    Cholestérol      2,11 g/L
    Créatinine       7,8 mg/L
  record: {patient: Claire Vasseur, doctor: Noé Garnier, hemoglobin: 13.4, blood_sugar: 0.92, cholesterol: 2.11, triglycerides: null}
  numbers: [triglycerides]
- id: lab-pl
  text: |
    Wynik badania laboratoryjnego
    Pacjent: Tomasz Wilczek
    Lekarz zlecający: Anna Sobota
    Data urodzenia: 17.09.1985
    Data pobrania: 24.03.2026
    Glukoza        94,5
    Żelazo         112,3
    Potas          4,35
    Wapń           9,61
  record: {patient: Tomasz Wilczek, doctor: Anna Sobota, date_of_birth: "1985-09-17", glucose: 94.5, iron: 112.3, potassium: 4.35, sodium: null}
  numbers: [sodium]
- id: policy-it
  text: |
    Polizza auto
    Assicurato: Giulia Ferraro
    Agente: Marco Tessari
    Numero di polizza: PA-2291-07
    Targa del veicolo: GH482KT
    Premio annuo: 642,00
    Franchigia: 350,00
    Massimale di copertura: 6.450.000,00
  record: {insured_person: Giulia Ferraro, policy_number: PA-2291-07, license_plate: GH482KT, annual_premium: 642, deductible: 350, coverage_limit: 6450000, beneficiary: null}
- id: policy-pt
  text: |
    Apólice de seguro de vida
    Segurado: Rui Albuquerque
    Beneficiário: Inês Albuquerque
    Corretor: Paulo Meireles
    Número da apólice: VD-77120
    Prêmio mensal: 128,90
    Capital segurado: 250.000,00
    Auxílio funeral: 7.500,00
  record: {insured_person: Rui Albuquerque, beneficiary: Inês Albuquerque, policy_number: VD-77120, monthly_premium: 128.9, sum_insured: 250000, deductible: null}
  numbers: [deductible]
- id: lading-es
  text: |
    CONOCIMIENTO DE EMBARQUE
    Buque: Estrella Austral
    Puerto de carga: Valparaíso
    Puerto de descarga: Rotterdam
    Transportista: Naviera Cóndor
    Contenedor: MSKU7712093
    Precinto: CL445120
    Peso: 18.420,50 kg
    Volumen: 54,20 m3
  record: {vessel: Estrella Austral, port_of_loading: Valparaíso, port_of_discharge: Rotterdam, container_number: MSKU7712093, weight: 18420.5, volume: 54.2, voyage_number: null}
- id: waybill-tr
  text: |
    Taşıma belgesi
    Gönderen: Ege Zeytincilik
    Sürücü: Kemal Aydın
    Araç plakası: 35 KT 418
    Çıkış yeri: İzmir
    Varış yeri: Ankara
    Ağırlık: 1.240,50 kg
    Mesafe: 585,00 km
  record: {sender: Ege Zeytincilik, driver: Kemal Aydın, origin: İzmir, destination: Ankara, weight: 1240.5, distance: 585, temperature: null}
  numbers: [temperature]
- id: birth-ru
  text: |
    СВИДЕТЕЛЬСТВО О РОЖДЕНИИ
    Ребёнок: Соколова Вера
    Отец: Соколов Андрей
    Мать: Соколова Ирина
    Место рождения: Тверь
    Гражданство: Россия
    Регистратор: Панина Ольга
  record: {child: Соколова Вера, father: Соколов Андрей, mother: Соколова Ирина, place_of_birth: Тверь, witness: null}
- id: marriage-it
  text: |
    Certificato di matrimonio
    Marito: Davide Conti
    Moglie: Elena Moretti
    Testimone: Sara Bellini
    Luogo del matrimonio: Lucca
    Data del matrimonio: 19/06/2021
    Data di rilascio: 23/01/2026
  record: {husband: Davide Conti, wife: Elena Moretti, witness: Sara Bellini, wedding_place: Lucca, wedding_date: "2021-06-19", religion: null}
- id: lease-en
  text: |
    Residential tenancy summary
    Lessor: Oakhurst Homes
    Lessee: Priya Raman
    Agent: Dale Whitcombe
    Rental per month: $1,640.00
    Bond: $3,280.00
    Pet charge: $35.00
    Move-in: 14 April 2026
    Move-out: 13 April 2027
  record: {landlord: Oakhurst Homes, tenant: Priya Raman, monthly_rent: 1640, security_deposit: 3280, lease_start: "2026-04-14", lease_end: "2027-04-13", parking_fee: null}
  numbers: [parking_fee]
- id: payslip-en
  text: |
    Earnings statement
    Worker: Tom Okafor
    Supervisor: Helen Marsh
    Position: Warehouse lead
    Basic wage          2,180.00
    Extra hours           164.25
    Retirement fund       109.00
    Medical plan           86.40
    Union dues             18.50
  record: {employee: Tom Okafor, manager: Helen Marsh, job_title: Warehouse lead, base_salary: 2180, overtime_pay: 164.25, pension_contribution: 109, health_insurance: 86.4, commission: null}
  numbers: [commission]
- id: clinic-zh
  text: |
    体检报告
    患者：王小梅
    医生：李建国
    医院：青禾医院
    身高：164.5
    体重：55.2
    体温：36.6
    心率：72
  record: {patient: 王小梅, doctor: 李建国, hospital: 青禾医院, height: 164.5, weight: 55.2, heart_rate: 72, blood_type: null}
- id: lease-ja
  text: |
    賃貸借契約書
    貸主：山田太郎
    借主：佐藤花子
    保証人：佐藤一郎
    家賃：85,000円
    敷金：170,000円
    管理費：6,000円
    駐車場代：12,000円
  record: {landlord: 山田太郎, tenant: 佐藤花子, guarantor: 佐藤一郎, monthly_rent: 85000, security_deposit: 170000, parking_fee: 12000, floor_area: null}
  numbers: [floor_area]
- id: vehicle-de
  text: |
    Fahrzeugbewertung
    Hersteller: Skoda
    Modell: Octavia
    Farbe: Silber
    Kraftstoff: Diesel
    Kilometerstand: 84.310
    Leistung: 110 kW
    Sitzplätze: 5
    Leergewicht: 1.395 kg
  record: {manufacturer: Skoda, model: Octavia, colour: Silber, fuel: Diesel, mileage: 84310, seats: 5, previous_owner: null}
- id: vehicle-sv
  text: |
    Besiktningsprotokoll
    Ägare: Linnea Forsberg
    Tillverkare: Volvo
    Färg: Blå
    Bränsle: Bensin
    Vikt: 1 610 kg
    Längd: 4 761 mm
    Bredd: 1 850 mm
  record: {owner: Linnea Forsberg, manufacturer: Volvo, colour: Blå, fuel: Bensin, weight: 1610, length: 4761, height: null}
  numbers: [height]
- id: diploma-pt
  text: |
    Histórico escolar
    Aluno: Beatriz Nogueira
    Universidade: Instituto Serra Azul
    Curso: Engenharia Civil
    Orientador: Caio Valente
    Média final: 8,45
    Carga horária: 3.840
    Data de formatura: 18/12/2025
    Data de matrícula: 22/02/2021
  record: {student: Beatriz Nogueira, university: Instituto Serra Azul, degree_programme: Engenharia Civil, average_grade: 8.45, graduation_date: "2025-12-18", scholarship: null}
- id: certificate-cs
  text: |
    Osvědčení o absolvování
    Účastník: Petr Havlík
    Kurz: Svařování oceli
    Školitel: Radka Nová
    Místo konání: Brno
    Datum zkoušky: 16.04.2026
    Platnost do: 15.04.2029
  record: {participant: Petr Havlík, course: Svařování oceli, instructor: Radka Nová, exam_date: "2026-04-16", expiry_date: "2029-04-15", score: null}
  numbers: [score]
- id: flight-fr
  text: |
    Carte d'embarquement
    Passager	Vol	Siège	Porte
    Lucie Aubert	AF1382	14C	K41

    Départ : Lyon
    Arrivée : Lisbonne
    Compagnie aérienne : Air Rhône
  record: {passenger: Lucie Aubert, flight: AF1382, seat: 14C, gate: K41, departure_city: Lyon, arrival_city: Lisbonne, meal: null}
- id: hotel-de
  text: |
    Buchungsbestätigung
    Gast	Zimmer	Nächte
    Olaf Brandt	B214	4

    Anreise: 18.05.2026
    Abreise: 22.05.2026
    Erwachsene: 2
    Kinder: 1
    Frühstück: 14,50
    Parkplatz: 9,00
  record: {guest: Olaf Brandt, room: B214, nights: 4, arrival_date: "2026-05-18", departure_date: "2026-05-22", adults: 2, children: 1, breakfast_price: 14.5, pet_fee: null}
  numbers: [pet_fee]
- id: claim-en
  text: |
    Notice of loss
    Policyholder: Nadia Brooks
    Loss adjuster: Ian Forsythe
    Repairer: Crown Panelworks
    Incident occurred: 17 January 2026
    Reported to us: 19 January 2026
    Repair quotation: 4,310.00
    Excess: 500.00
    Towing: 145.00
  record: {insured_person: Nadia Brooks, claims_handler: Ian Forsythe, accident_date: "2026-01-17", notification_date: "2026-01-19", damage_estimate: 4310, deductible: 500, police_report_number: null}
- id: discharge-en
  text: |
    Inpatient summary
    Patient: George Lindqvist
    Attending physician: Amara Osei
    Next of kin: Karin Lindqvist
    Admitted: 14 March 2026
    Released: 19 March 2026
    Condition: Pneumonia
    Drug prescribed: Amoxicillin
    Pulse: 76
    Body mass: 81.5
  record: {patient: George Lindqvist, doctor: Amara Osei, admission_date: "2026-03-14", discharge_date: "2026-03-19", diagnosis: Pneumonia, medication: Amoxicillin, heart_rate: 76, weight: 81.5, allergies: null}
- id: loan-pl
  text: |
    Umowa pożyczki
    Pożyczkobiorca: Ewa Zielińska
    Poręczyciel: Marek Zieliński
    Kwota pożyczki: 45 000,00
    Rata miesięczna: 912,44
    Prowizja: 900,00
    Ubezpieczenie: 1 350,00
    Liczba rat: 60
  record: {borrower: Ewa Zielińska, guarantor: Marek Zieliński, loan_amount: 45000, monthly_instalment: 912.44, commission: 900, late_penalty: null}
  numbers: [late_penalty]
- id: loan-es
  text: |
    Oferta de hipoteca
    Prestatario: Nuria Campos
    Notario: Emilio Redondo
    Importe del préstamo: 180.000,00
    Valor de la vivienda: 240.000,00
    Cuota mensual: 812,37
    Seguro de hogar: 265,00
    Plazo en años: 25
  record: {borrower: Nuria Campos, loan_amount: 180000, property_value: 240000, monthly_instalment: 812.37, term_years: 25, guarantor: null}
- id: meter-nl
  text: |
    Jaaroverzicht energie
    Bewoner: Femke de Groot
    Monteur: Bas Kuiper
    Elektriciteit        2.840
    Gas                  1.115
    Water                  96
    Zonnepanelen         1.420
  record: {resident: Femke de Groot, electricity_used: 2840, gas_used: 1115, water_used: 96, heating_used: null}
  numbers: [heating_used]
- id: nutrition-it
  text: |
    Valori nutrizionali per 100 g
    Produttore: Forno Belvedere
    Energia          412,00
    Grassi            14,20
    Carboidrati       61,50
    Zuccheri          22,80
    Proteine           8,10
    Sale               0,65
  record: {manufacturer: Forno Belvedere, fat: 14.2, carbohydrates: 61.5, sugar: 22.8, protein: 8.1, salt: 0.65, fibre: null}
  numbers: [fibre]
- id: payslip-id
  text: |
    SLIP GAJI
    Karyawan: Dewi Lestari
    Jabatan: Staf Gudang
    Departemen: Logistik
    Gaji pokok: 5.200.000
    Uang lembur: 640.000
    Uang makan: 550.000
    Asuransi kesehatan: 52.000
  record: {employee: Dewi Lestari, job_title: Staf Gudang, department: Logistik, base_salary: 5200000, overtime_pay: 640000, meal_allowance: 550000, pension_contribution: null}
  numbers: [pension_contribution]
- id: payslip-ru
  text: |
    Расчётный листок
    Сотрудник: Мельников Павел
    Должность: Инженер
    Отдел: Снабжение
    Оклад: 92 000,00
    Премия: 13 800,00
    Отпускные: 21 450,00
    Больничный: 4 120,00
  record: {employee: Мельников Павел, job_title: Инженер, department: Снабжение, base_salary: 92000, bonus: 13800, holiday_pay: 21450, overtime_pay: null}
  numbers: [overtime_pay]
- id: passport-tr
  text: |
    Kimlik bilgileri
    Soyadı: Karaca
    Uyruğu: Türkiye
    Doğum yeri: Bursa
    Mesleği: Öğretmen
    Baba adı: Orhan
    Anne adı: Leyla
  record: {surname: Karaca, birthplace: Bursa, occupation: Öğretmen, father_name: Orhan, mother_name: Leyla, spouse_name: null}
- id: visa-fr
  text: |
    Demande de visa
    Demandeur : Samir Haddad
    Conjoint : Lina Haddad
    Profession : Architecte
    Lieu de naissance : Sfax
    Motif du voyage : Tourisme
    Date d'arrivée : 14/07/2026
    Date de départ : 29/07/2026
  record: {applicant: Samir Haddad, spouse: Lina Haddad, occupation: Architecte, birthplace: Sfax, purpose_of_trip: Tourisme, arrival_date: "2026-07-14", departure_date: "2026-07-29", sponsor: null}
- id: prescription-de
  text: |
    Tierarztpraxis am Park
    Besitzer: Moritz Lang
    Tierart: Hund
    Rasse: Beagle
    Diagnose: Ohrenentzündung
    Medikament: Otomax
    Gewicht: 12,40
    Alter: 6
    Nächster Termin: 27.04.2026
    Letzte Impfung: 19.11.2025
  record: {owner: Moritz Lang, species: Hund, diagnosis: Ohrenentzündung, medication: Otomax, weight: 12.4, age: 6, next_appointment: "2026-04-27", microchip: null}
- id: prescription-es
  text: |
    Receta médica
    Paciente: Olga Marín
    Médico: Raúl Esteve
    Farmacia: Botica del Sol
    Diagnóstico: Migraña
    Medicamento: Sumatriptán
    Edad: 43
    Dosis: 50 mg
    Días de tratamiento: 10
  record: {patient: Olga Marín, doctor: Raúl Esteve, diagnosis: Migraña, medication: Sumatriptán, age: 43, dose: 50, allergies: null}
- id: court-pt
  text: |
    Certidão de sentença
    Juiz: Helena Prado
    Réu: Otávio Lins
    Advogado: Célia Rocha
    Testemunha: Bruno Sales
    Multa: 2.500,00
    Indenização: 18.000,00
    Custas judiciais: 740,00
  record: {judge: Helena Prado, defendant: Otávio Lins, lawyer: Célia Rocha, fine: 2500, compensation: 18000, prosecutor: null}
- id: inspection-ko
  text: |
    건강 검진 결과
    환자: 김민수
    의사: 박지영
    병원: 한빛병원
    혈당: 98.5
    체중: 71.3
    체온: 36.8
    나이: 41
  record: {patient: 김민수, doctor: 박지영, hospital: 한빛병원, blood_sugar: 98.5, weight: 71.3, age: 41, cholesterol: null}
  numbers: [cholesterol]
- id: freight-en
  text: |
    Air cargo manifest
    Consignor: Tidewater Labs
    Airline: Northline Air
    Departing airport: Halifax
    Arriving airport: Zurich
    Contents: Reagent kits
    Mass: 214.50
    Cubic metres: 1.35
    Cartons: 18
  record: {shipper: Tidewater Labs, carrier: Northline Air, origin: Halifax, destination: Zurich, weight: 214.5, volume: 1.35, packages: 18, hazard_class: null}
- id: employment-en
  text: |
    Offer of employment
    Candidate: Ruth Abelard
    Role: Data analyst
    Reports to: Simon Yeo
    Place of work: Leeds
    Yearly pay: 41,500.00
    Signing incentive: 2,000.00
    Days of paid leave: 27
    Hours each week: 38
  record: {applicant: Ruth Abelard, job_title: Data analyst, manager: Simon Yeo, location: Leeds, annual_salary: 41500, bonus: 2000, vacation_days: 27, probation_months: null}
  numbers: [probation_months]
- id: property-fi
  text: |
    Asunnon esite
    Omistaja: Aino Rautio
    Välittäjä: Mikko Salmi
    Kaupunki: Tampere
    Lämmitys: Kaukolämpö
    Pinta-ala: 64,50
    Huoneita: 3
    Rakennusvuosi: 1987
  record: {owner: Aino Rautio, city: Tampere, heating: Kaukolämpö, floor_area: 64.5, rooms: 3, year_built: 1987, tenant: null}
- id: school-ar
  text: |
    شهادة مدرسية
    الطالب: ياسر منصور
    المعلم: هدى سالم
    المدرسة: مدرسة النور
    الرياضيات: 88.50
    الفيزياء: 79.25
    التاريخ: 91.00
    الكيمياء: 84.75
  record: {student: ياسر منصور, teacher: هدى سالم, school: مدرسة النور, mathematics: 88.5, physics: 79.25, chemistry: 84.75, biology: null}
  numbers: [biology]
