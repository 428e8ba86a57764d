"""The word lists of the Korean rules."""

from string import ascii_letters


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that any news story may use, whatever it is about, and surnames and initials that stand
# alone (김 대표, A씨). `generic_words=False` keeps them.
GENERIC_WORDS = frozenset(ascii_letters) | _words("""
    이날 오늘 어제 내일 전날 당일 당시 현재 최근 지금 요즘 이번 지난 지난해 지난달 지난주 올해 작년
    내년 이달 오전 오후 이후 이전 직후 향후 앞 뒤 전 후 때 날 해 동안 다음
    관련 관계자 경우 가운데 정도 이상 이하 해당 대부분 일부 가량 안팎 내 외 중 등 측 곳 점 데
    말 설명 예정 때문 자신 모두 사실상 실제 한편 본지 현지시간 이곳 이때 그때 그동안 더이상 속 끝 수
    결국 그간 쯤 땐 를 을 의
    씨 모 김 이 박 최 정 조 윤 장 임 한 오 서 권 황 안 송 홍 유
    of the in to and for on vs
""")
GENERIC_VERBS = _words("""
    하다 되다 있다 없다 않다 같다 대하다 위하다 통하다 따르다 관하다 의하다 인하다 말하다 밝히다
    전하다 덧붙이다 알려지다 지나다 그렇다 이렇다 어떻다
""")

# Kiwi often tags these as nouns or determiners. As prefixes they never leave their noun.
PREFIXES = _words("비 탈 반 불 부 미 무 친 재 초 저 고 준 총 순 역 非 脫 反 不 未 無 親")
# Suffixes that inflect a noun and do not make a new one.
LOOSE_SUFFIXES = _words("들 님 씩 적 쯤 여 째 께 끼리 네 껏 가량 짜리 어치 간 별 상 하 당 경 뻘")
NAME_ENDINGS = _words("씨 군 양 모")

# After a number these are part of a quantity, as is any noun of one syllable.
UNIT_SIGNS = "%℃°㎜㎝㎞㎎㎏㎡㎢㎥㎖ℓ㏊"
UNITS = _words("""
    시간 개월 주년 주일 분기 년대 년도 학년 학년도 학기
    차례 단계 가지 가구 세기 포인트 퍼센트 달러 유로 %포인트 %p
    위안 파운드 미터 킬로미터 그램 킬로그램 리터 인치 배럴 개국 개소 번째 만원 억원 조원 여명 거래일
    mm cm m km mg g kg t ml mL l L cc ha ppm kcal p bp KB MB GB TB Gb Mbps Gbps Hz kHz MHz GHz
    W kW MW GW Wh kWh MWh GWh mAh V kV dB nm Km KM Kg KG
""")
